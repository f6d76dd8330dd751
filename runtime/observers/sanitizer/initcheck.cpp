#include "runtime/device/rows.h"
#include "runtime/observers/sanitizer/checker.h"
#include "runtime/observers/sanitizer/tools.h"

namespace vernier::sanitizer {
namespace {

using abi::CheckEvent;
using abi::CheckSite;

/// A longer read may be the copy of a struct with padding, and counts only if its first word is unwritten.
constexpr uint64_t kLongestWholeRead = 4;

class Initcheck final : public Checker<Initcheck> {
 public:
  Initcheck(Work& work, const device::CheckedRunner& runner)
      : Checker(work, runner), shared_(sharedStart(), sharedBytes()) {}

  void beginBlock() override { shared_.set(sharedStart(), sharedBytes(), false); }

  void onEvent(const CheckSite& site, const Gang& gang) {
    if (site.event == CheckEvent::Free) return;
    if (site.bytes == 0) {
      return gang.forEachLane(
          [&](uint32_t lane) { access(site, gang.firstThread + lane, gang.valueOf(lane), gang.operands[lane]); });
    }
    const uint32_t together = site.step == site.bytes ? site.count : 1;
    const uint64_t bytes = uint64_t{together} * site.bytes;
    gang.forEachRun(bytes, [&](const Run& run) {
      for (uint32_t index = 0; index < site.count; index += together) {
        const uintptr_t start = run.address + uint64_t{index} * site.step;
        if (isSettledAtOnce(site, start, uint64_t{run.count - 1} * run.stride + bytes, run.stride <= bytes)) continue;
        for (uint32_t each = 0; each < run.count * together; ++each) {
          const uint32_t lane = each / together;
          access(site, gang.firstThread + run.lane + lane,
                 start + uint64_t{lane} * run.stride + uint64_t{each % together} * site.bytes, site.bytes);
        }
      }
    });
  }

 private:
  /// Null where the tool does not follow writes.
  WrittenBytes* writtenAt(uintptr_t address, uint64_t bytes) {
    if (isShared(address)) return bytes <= sharedStart() + sharedBytes() - address ? &shared_ : nullptr;
    if (region_ == nullptr || !region_->holds(address)) region_ = work_.regionAt(address);
    return region_ != nullptr && region_->holds(address, bytes) ? region_->written.get() : nullptr;
  }

  bool isSettledAtOnce(const CheckSite& site, uintptr_t start, uint64_t bytes, bool isDense) {
    WrittenBytes* written = writtenAt(start, bytes);
    if (written == nullptr) return region_ != nullptr && region_->holds(start, bytes);
    if (site.event != CheckEvent::Write || !isDense) return !written->firstUnwritten(start, bytes);
    written->set(start, bytes, true);
    return true;
  }

  void access(const CheckSite& site, uint32_t thread, uintptr_t address, uint64_t bytes) {
    WrittenBytes* written = bytes != 0 ? writtenAt(address, bytes) : nullptr;
    if (written == nullptr) return;
    const bool reads = site.event == CheckEvent::Read || site.event == CheckEvent::Update;
    if (reads && written->firstUnwritten(address, bytes <= kLongestWholeRead ? bytes : 1)) {
      const bool isInShared = written == &shared_;
      report("unwritten", {&work_, &site}, {}, 1, [&] {
        return formatted(
            "Uninitialized {} memory read of size {} bytes\n{}\nAddress {:#x} is {}",
            isInShared ? "__shared__" : "__global__", bytes, describeCulprit(site, thread), address,
            isInShared ? "at " + describeSharedPlace(address - sharedStart(), site) : region_->locate(address));
      });
    }
    if (site.event != CheckEvent::Read) written->set(address, bytes, site.event != CheckEvent::Allocate);
  }

  WrittenBytes shared_;
  const Region* region_ = nullptr;
};

/// `from` is 0 for a fill.
void copyRow(Work& work, uintptr_t to, uintptr_t from, uint64_t bytes, bool isToHost) {
  const auto followed = [&](uintptr_t address) {
    const Region* region = address != 0 ? work.regionAt(address) : nullptr;
    return region != nullptr && region->written && region->holds(address, bytes) ? region : nullptr;
  };
  const Region* destination = followed(to);
  const Region* source = followed(from);
  const uintptr_t gap = source != nullptr ? source->written->firstUnwritten(from, bytes).value_or(0) : 0;
  if (destination != nullptr) destination->written->set(to, gap != 0 ? gap - from : bytes, true);
  if (gap == 0) return;
  if (destination != nullptr) {
    for (uint64_t byte = gap - from; byte < bytes; ++byte)
      destination->written->set(to + byte, 1, !source->written->firstUnwritten(from + byte, 1));
  } else if (isToHost && !work.isNested) {
    const Place place{&work};
    report("unwritten", place, {}, 1, [&] {
      return formatted("Uninitialized __global__ memory read of size {} bytes\nat {}\nAddress {:#x} is {}", bytes,
                       place.describe(), gap, source->locate(gap));
    });
  }
}

}  // namespace

std::unique_ptr<device::BlockChecks> initcheckFor(Work& work, const device::CheckedRunner& runner) {
  return std::make_unique<Initcheck>(work, runner);
}

void initcheckTransfer(Work& work, const Transfer& transfer) {
  const auto& [to, from, extent] = transfer;
  device::forEachRow(to, from.value_or(to), extent, [&](size_t toOffset, size_t fromOffset) {
    const uintptr_t source = from ? reinterpret_cast<uintptr_t>(from->address) + fromOffset : 0;
    copyRow(work, reinterpret_cast<uintptr_t>(to.address) + toOffset, source, extent.rowBytes,
            to.hostAddress != nullptr);
  });
}

}  // namespace vernier::sanitizer
