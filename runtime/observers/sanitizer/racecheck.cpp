// Turns the accesses of gangs and copies into records for each line that they touch.

#include <cstring>

#include "runtime/device/rows.h"
#include "runtime/observers/sanitizer/checker.h"
#include "runtime/observers/sanitizer/known_lines.h"
#include "runtime/observers/sanitizer/phase_log.h"
#include "runtime/observers/sanitizer/tools.h"

namespace vernier::sanitizer {
namespace {

using abi::CheckEvent;
using abi::CheckSite;
using abi::kWarpSize;

RacedMemory globalMemoryAt(Work& work, uintptr_t address) {
  const Region* region = work.regionAt(address);
  return region != nullptr ? RacedMemory{region->history.get(), region, region->start, region->bytes} : RacedMemory();
}

AccessKind kindOf(const CheckSite& site) {
  return static_cast<AccessKind>((site.event != CheckEvent::Read ? 1 : 0) | (site.isStrong ? 2 : 0));
}

class Racecheck final : public Checker<Racecheck> {
 public:
  Racecheck(Work& work, const device::CheckedRunner& runner)
      : Checker(work, runner),
        finder_(work),
        shared_(sharedStart(), sharedBytes()),
        log_(sharedStart(), sharedBytes()) {}

  void beginBlock() override {
    finder_.beginBlock(blockNumber(), blockThreads());
    log_.beginPhase();
  }

  void endBlock() override { known_.releaseAll(); }

  [[gnu::always_inline]] void onEvent(const CheckSite& site, const Gang& gang) {
    const uint64_t inWarp = uint64_t{gang.lanes} << gang.firstThread % kWarpSize;
    if (site.event == CheckEvent::LeaveBarrier && inWarp <= UINT32_MAX &&
        finder_.order().followThroughBarrier(gang.firstThread / kWarpSize, inWarp))
      return;
    // The copy keeps the arguments in registers on the usual way.
    if (!gang.isDense(site) || !log_.tryToAddDense(site, gang)) onOtherEvent(site, Gang(gang));
  }

 private:
  /// The memory in which a site has found its last access.
  struct SiteMemory : RacedMemory {
    bool isOnlyRead = false;
  };

  [[gnu::noinline]] void onOtherEvent(const CheckSite& site, const Gang& gang) {
    if (site.event > CheckEvent::Update) return order(site, gang);
    const bool isDense = gang.isDense(site);
    const bool isTaken = (!isDense || !isShared(gang.first)) && gang.isCompact(site) && isTakenAtOnce(site, gang);
    if (site.tellsValue) {
      // Closing it forgets values.
      if (!isTaken && log_.isOpen() && isShared(gang.valueOf(std::countr_zero(gang.lanes)))) closeLog();
      finder_.noteStoredValues(gang);
    }
    if (isTaken || !work_.isReported) return;
    const auto count = static_cast<uint32_t>(std::countr_zero(uint64_t{gang.lanes} + 1));
    if (isDense && count > 1 && gang.firstThread % kWarpSize + count <= kWarpSize)
      return accessRun(site, gang.firstThread, {0, count, gang.first, site.bytes}, site.bytes);
    access(site, gang);
  }

  [[gnu::always_inline]] bool isTakenAtOnce(const CheckSite& site, const Gang& gang) {
    const Footprint footprint(site, gang);
    if (log_.isOpen() && isShared(footprint.start)) return log_.tryToAdd(site, gang, footprint);
    const AccessKind kind = kindOf(site);
    const uint32_t warp = gang.firstThread / kWarpSize;
    if (kind == AccessKind::Write || (gang.firstThread + std::bit_width(gang.lanes) - 1) / kWarpSize != warp)
      return false;
    return footprint.allLines([&](uintptr_t line, uint64_t mask, uint64_t /*shift*/) {
      return known_.absorb(site, kind, warp, line, mask, footprint.isExact);
    });
  }

  void closeLog() {
    log_.close([this](const CheckSite& site, const Gang& gang) {
      if (site.tellsValue && gang.isDense(site)) finder_.forgetStoredValues(gang);
      access(site, gang);
    });
  }

  [[gnu::noinline]] void order(const CheckSite& site, const Gang& gang) {
    if (site.event != CheckEvent::LeaveBarrier && log_.isOpen()) closeLog();
    known_.releaseAll();
    BlockOrder& order = finder_.order();
    if (site.event == CheckEvent::LeaveWarpOperation) {
      // Lanes with different masks sync side by side.
      for (uint32_t rest = gang.lanes; rest != 0;) {
        const uint32_t lane = std::countr_zero(rest);
        const uint32_t shift = gang.firstThread % kWarpSize;
        const uint32_t mask = static_cast<uint32_t>(gang.valueOf(lane)) | 1U << (shift + lane);
        order.leaveWarpSync(gang.firstThread / kWarpSize, rest << shift & mask, mask);
        rest &= ~(mask >> shift);
      }
      return;
    }
    gang.forEachWarp([&](uint32_t warp, uint32_t lanes) {
      if (site.event == CheckEvent::LeaveBarrier && order.leaveBarrier(warp, lanes)) log_.beginPhase();
      if (site.event == CheckEvent::Acquire) order.acquire(warp);
      if (site.event == CheckEvent::BlockFence) order.fenceBlock(warp);
      if (site.event == CheckEvent::DeviceFence) work_.publish(blockNumber(), order.fenceDevice(warp));
    });
  }

  [[gnu::noinline]] void access(const CheckSite& site, const Gang& gang) {
    if (!work_.isReported) return;
    if (site.bytes == 0) {
      return gang.forEachLane([&](uint32_t lane) {
        accessRun(site, gang.firstThread + lane, {lane, 1, gang.valueOf(lane), 0}, gang.operands[lane]);
      });
    }
    const bool isContiguous = site.step == site.bytes;
    const uint64_t bytes = isContiguous ? site.extent() : site.bytes;
    gang.forEachRun(bytes, [&](Run run) {
      for (uint32_t left = isContiguous ? 1 : site.count; left != 0; --left, run.address += site.step)
        accessRun(site, gang.firstThread + run.lane, run, bytes);
    });
  }

  /// The compiler knows which parameters the kernel's writes come from, and the launch where those point.
  bool mayBeWritten(const CheckSite& site, const Region& region) {
    if (site.writtenParameters == abi::kAnyParameter || region.origin == core::Origin::Variable ||
        region.origin == core::Origin::ManagedVariable)
      return true;
    for (uint64_t rest = site.writtenParameters; rest != 0; rest &= rest - 1) {
      uintptr_t pointer = 0;
      std::memcpy(&pointer, &runner_.parameters[std::countr_zero(rest) * sizeof pointer], sizeof pointer);
      // One that is in no allocation may lie just outside this one.
      if (region.holds(pointer) || (pointer != 0 && work_.regionAt(pointer) == nullptr)) return true;
    }
    return false;
  }

  const SiteMemory& memoryAt(const CheckSite& site, uintptr_t address) {
    SiteMemory& memory = memories_[site.slot % memories_.size()];
    if (address - memory.start < memory.bytes) return memory;
    if (isShared(address)) return memory = {{&shared_, nullptr, sharedStart(), sharedBytes()}};
    const RacedMemory global = globalMemoryAt(work_, address);
    return memory = {global, global.region != nullptr && !mayBeWritten(site, *global.region)};
  }

  [[gnu::always_inline]] void accessRun(const CheckSite& site, uint32_t thread, const Run& run, uint64_t bytes) {
    if (log_.isOpen() && isShared(run.address)) closeLog();
    const AccessKind kind = kindOf(site);
    const uint64_t span = uint64_t{run.count - 1} * run.stride + bytes;
    const uintptr_t end = run.address + span;
    const auto accessLine = [&](uintptr_t line, uint64_t mask) {
      if (kind == AccessKind::Write || !known_.absorb(site, kind, thread / kWarpSize, line, mask, run.stride <= bytes))
        addToLine(site, thread, run, bytes, line, mask);
    };
    if (end > run.address) forEachLine(run.address, std::min<uint64_t>(span, INT32_MAX), accessLine);
  }

  [[gnu::noinline]] void addToLine(const CheckSite& site, uint32_t thread, const Run& run, uint64_t bytes,
                                   uintptr_t line, uint64_t mask) {
    // What lies outside is for memcheck to report.
    const SiteMemory& memory = memoryAt(site, std::max(line, run.address));
    if (memory.history == nullptr) return;
    if (const uint64_t left = memory.start + memory.bytes - line; left < kLineBytes) mask &= maskOf(0, left);
    if (site.isStrong && memory.region != nullptr && memory.region->isSeenByHost()) work_.pollsHost = true;
    AccessRecord access = finder_.recordFor(&site, kindOf(site), thread);
    access.bytes = mask;
    if (run.stride != 0) spreadOverLanes(access, run, bytes, line);
    if (run.stride == 0 && run.count > 1) {
      if (access.kind != AccessKind::Write) access.company = Company::OwnWarp;
      // Each lane's write meets the one before it.
      for (uint32_t more = access.kind == AccessKind::Write ? run.count - 1 : 0; more != 0; --more, ++access.thread)
        finder_.add(memory, line, access);
    }
    if (memory.isOnlyRead && site.event == CheckEvent::Read) return known_.hold(memory, line, access);
    known_.add(memory, line, access);
  }

  static void spreadOverLanes(AccessRecord& access, const Run& run, uint64_t bytes, uintptr_t line) {
    const uint32_t before = line > run.address ? static_cast<uint32_t>(line - run.address) / run.stride : 0;
    access.thread += before;
    access.stride = run.stride;
    const auto offset = static_cast<int64_t>(run.address + uint64_t{before} * run.stride - line);
    access.offset = static_cast<int8_t>(offset);
    if (run.stride == bytes) return;
    uint64_t elements = 0;
    for (int64_t start = offset; start < kLineBytes; start += run.stride) {
      const int64_t end = std::min<int64_t>(start + static_cast<int64_t>(bytes), kLineBytes);
      if (end > 0) elements |= maskOf(std::max<int64_t>(start, 0), end);
    }
    access.bytes &= elements;
  }

  RaceFinder finder_;
  AccessHistory shared_;
  PhaseLog log_;
  KnownLines known_{finder_};
  std::array<SiteMemory, 128> memories_{};
};

}  // namespace

std::unique_ptr<device::BlockChecks> racecheckFor(Work& work, const device::CheckedRunner& runner) {
  return std::make_unique<Racecheck>(work, runner);
}

void racecheckTransfer(Work& work, const Transfer& transfer) {
  // Such a copy may poll a value that a stream waits for.
  if (work.isNested) return;
  RaceFinder finder(work);
  finder.beginBlock(0, 1);
  const auto accessRows = [&](const device::Rows& rows, AccessKind kind) {
    const RacedMemory memory = globalMemoryAt(work, reinterpret_cast<uintptr_t>(rows.address));
    if (memory.history == nullptr) return;
    AccessRecord access = finder.recordFor(nullptr, kind, 0);
    device::forEachRow(rows, rows, transfer.extent, [&](size_t offset, size_t) {
      const uintptr_t row = reinterpret_cast<uintptr_t>(rows.address) + offset;
      if (!memory.region->holds(row, transfer.extent.rowBytes)) return;
      forEachLine(row, transfer.extent.rowBytes, [&](uintptr_t line, uint64_t mask) {
        access.bytes = mask;
        finder.add(memory, line, access);
      });
    });
  };
  if (transfer.from) accessRows(*transfer.from, AccessKind::Read);
  accessRows(transfer.to, AccessKind::Write);
}

}  // namespace vernier::sanitizer
