// CUDA lets a thread exit while others wait for it. So a thread that misses a meeting is in error only if it has gone
// round that meeting, and on to work in the code after it.

#include "runtime/observers/sanitizer/checker.h"
#include "runtime/observers/sanitizer/tools.h"

namespace vernier::sanitizer {
namespace {

using abi::CheckEvent;
using abi::CheckSite;
using abi::kWarpSize;

constexpr const char* kInBlock = "Divergent thread(s) in block";
constexpr const char* kInWarp = "Divergent thread(s) in warp";
constexpr const char* kBadMask = "Invalid arguments";

class Synccheck final : public Checker<Synccheck> {
 public:
  Synccheck(Work& work, const device::CheckedRunner& runner) : Checker(work, runner) {}

  void beginBlock() override {
    threads_.assign(blockThreads(), {});
    passage_ = {};
    arrived_ = {};
    barrier_ = nullptr;
  }

  void endBlock() override {
    for (uint32_t thread = 0; thread < threads_.size(); ++thread) {
      for (uint64_t rest = threads_[thread].missed & threads_[thread].bypassed; rest != 0; rest &= rest - 1) {
        const CheckSite& site = *meetings_[std::countr_zero(rest)];
        complain(site.event == CheckEvent::LeaveBarrier ? kInBlock : kInWarp, site, thread,
                 [] { return "It never came here while others waited for it, and went on to the code beyond"; });
      }
    }
  }

  void onDeadlock() override {
    for (uint32_t thread = 0; thread < threads_.size(); ++thread) {
      if (const CheckSite* site = threads_[thread].waitsAt) {
        complain(kInWarp, *site, thread, [&] {
          return formatted("It waits for the lanes in {:#010x}, and some of them wait elsewhere",
                           threads_[thread].mask);
        });
      }
    }
  }

  void onEvent(const CheckSite& site, const Gang& gang) {
    switch (site.event) {
      case CheckEvent::ReachBarrier: return reachBarrier(site, gang);
      case CheckEvent::LeaveBarrier: return leaveBarrier(site, gang);
      case CheckEvent::ReachWarpOperation: return reachWarpOperation(site, gang);
      case CheckEvent::LeaveWarpOperation: return leaveWarpOperation(site, gang);
      default: gang.forEachLane([&](uint32_t lane) { threads_[gang.firstThread + lane].bypassed |= site.meetings; });
    }
  }

 private:
  struct Thread {
    // Bits of CheckSite::meetings.
    uint64_t missed = 0;
    uint64_t bypassed = 0;
    /// Its last warp operation's mask, and that operation while it waits there.
    uint32_t mask = 0;
    const CheckSite* waitsAt = nullptr;
  };

  void complain(const char* kind, const CheckSite& site, uint32_t thread, const auto& detail) {
    report(kind, {&work_, &site}, {}, 1, [&] {
      return formatted("Barrier error detected. {}.\n{}\n{}", kind, describeCulprit(site, thread), detail());
    });
  }

  void noteMissing(const CheckSite& site, uint32_t warp, uint32_t lanes) {
    if (site.meetings == 0) return;
    for (uint32_t rest = lanes & lanesOfWarp(warp, blockThreads()); rest != 0; rest &= rest - 1) {
      threads_[warp * kWarpSize + std::countr_zero(rest)].missed |= site.meetings;
      meetings_[std::countr_zero(site.meetings)] = &site;
    }
  }

  void reachBarrier(const CheckSite& site, const Gang& gang) {
    if (barrier_ == nullptr) barrier_ = &site;
    // Inlining makes several of one barrier.
    const bool isOnSameLine = site.file != nullptr && site.file == barrier_->file && site.line == barrier_->line;
    if (barrier_ != &site && !isOnSameLine) {
      gang.forEachLane([&](uint32_t lane) {
        complain(kInBlock, site, gang.firstThread + lane,
                 [&] { return "Others wait at another barrier, at " + Place{&work_, barrier_}.describe(); });
      });
    }
    gang.forEachWarp([&](uint32_t warp, uint32_t lanes) { arrived_[warp] |= lanes; });
  }

  void leaveBarrier(const CheckSite& site, const Gang& gang) {
    gang.forEachWarp([&](uint32_t warp, uint32_t lanes) {
      if (!passage_.areFirstToLeave(warp, lanes)) return;
      for (uint32_t each = 0; each * kWarpSize < blockThreads(); ++each) noteMissing(site, each, ~arrived_[each]);
      arrived_ = {};
      barrier_ = nullptr;
    });
  }

  void reachWarpOperation(const CheckSite& site, const Gang& gang) {
    gang.forEachLane([&](uint32_t lane) {
      const uint32_t thread = gang.firstThread + lane;
      const auto mask = static_cast<uint32_t>(gang.valueOf(lane));
      threads_[thread].mask = mask;
      threads_[thread].waitsAt = &site;
      if ((mask >> thread % kWarpSize & 1) == 0)
        complain(kBadMask, site, thread, [&] { return formatted("Its own lane is not in the mask {:#010x}", mask); });
    });
  }

  void leaveWarpOperation(const CheckSite& site, const Gang& gang) {
    gang.forEachLane([&](uint32_t lane) {
      const uint32_t thread = gang.firstThread + lane;
      const uint32_t mask = threads_[thread].mask;
      threads_[thread].waitsAt = nullptr;
      const uint32_t present = mask & gang.operands[lane];
      if (present != mask && (mask >> thread % kWarpSize & 1) != 0)
        noteMissing(site, thread / kWarpSize, mask & ~present);
      // Lanes in lockstep meet whatever their masks are, where others would wait for ever.
      const uint32_t others = std::has_single_bit(gang.lanes) || gang.values == nullptr ? 0 : present & gang.lanes;
      for (uint32_t rest = others; rest != 0; rest &= rest - 1) {
        const auto other = static_cast<uint32_t>(gang.valueOf(std::countr_zero(rest)));
        if (other == mask) continue;
        return complain(kBadMask, site, thread, [&] {
          return formatted("Its mask {:#010x} names a lane that has the mask {:#010x}", mask, other);
        });
      }
    });
  }

  std::vector<Thread> threads_;
  std::array<const CheckSite*, 64> meetings_{};
  BarrierPassage passage_;
  /// The barrier that the first thread has come to, and by warp the lanes that have come to any.
  const CheckSite* barrier_ = nullptr;
  ByWarp arrived_{};
};

}  // namespace

std::unique_ptr<device::BlockChecks> synccheckFor(Work& work, const device::CheckedRunner& runner) {
  return std::make_unique<Synccheck>(work, runner);
}

}  // namespace vernier::sanitizer
