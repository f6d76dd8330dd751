// The kernel's code calls this only for an access that has failed its quick test.

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/arithmetic.h"
#include "runtime/observers/sanitizer/checker.h"
#include "runtime/observers/sanitizer/tools.h"

namespace vernier::sanitizer {
namespace {

using abi::CheckEvent;
using abi::CheckSite;
using abi::CheckSpace;

/// An address that is further than this from every allocation has nothing to do with them.
constexpr uint64_t kNearby = uint64_t{64} << 10;

struct Range {
  Range() = default;
  Range(uintptr_t first, uint64_t size) : start(first), bytes(size) {}
  explicit Range(std::span<const char> memory) : Range(reinterpret_cast<uintptr_t>(memory.data()), memory.size()) {}
  bool holds(uintptr_t address, uint64_t length) const { return fitsWithin(address - start, length, bytes); }

  uintptr_t start = 0;
  uint64_t bytes = 0;
};

Range stackOfThisThread() {
  thread_local const Range stack = [] {
    pthread_attr_t attributes;
    void* start = nullptr;
    size_t bytes = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return Range();
    pthread_attr_getstack(&attributes, &start, &bytes);
    pthread_attr_destroy(&attributes);
    return Range(reinterpret_cast<uintptr_t>(start), bytes);
  }();
  return stack;
}

/// Device code has its strings and tables there. The runtime loads it from memory, by a path in /proc.
Range deviceCodeAround(uintptr_t address) {
  dl_find_object object{};
  if (_dl_find_object(reinterpret_cast<void*>(address), &object) != 0 ||
      !std::string_view(object.dlfo_link_map->l_name).starts_with("/proc/"))
    return {};
  return Range({static_cast<const char*>(object.dlfo_map_start), static_cast<const char*>(object.dlfo_map_end)});
}

bool isMapped(uintptr_t address) {
  unsigned char isResident = 0;
  return mincore(reinterpret_cast<void*>(address - address % getpagesize()), 1, &isResident) == 0;
}

bool isInVariable(const CheckSite& site) { return site.space >= CheckSpace::GlobalVariable; }

const char* nameOf(CheckSpace space) {
  if (space == CheckSpace::LocalVariable) return "__local__";
  return space == CheckSpace::Shared || space == CheckSpace::SharedVariable ? "__shared__" : "__global__";
}

const char* nameOf(CheckEvent event) {
  if (event == CheckEvent::Update) return "atomic";
  return event == CheckEvent::Read ? "read" : "write";
}

std::string explainInHeap(const HeapBlocks& heap, uintptr_t address) {
  const std::optional<HeapBlock> block = heap.before(address);
  if (!block) return "is in the device's heap, before all that malloc has given out";
  return formatted("is {}\nand is {} {}", block->isFreed ? "in freed memory" : "out of bounds",
                   describeOffset(static_cast<int64_t>(address - block->start), block->bytes), block->describe());
}

/// Goes on from "Address 0x1000".
std::string explain(const Region* holder, uintptr_t address) {
  if (holder != nullptr && holder->heap) return explainInHeap(*holder->heap, address);
  if (holder != nullptr && holder->state == Region::State::Unmapped)
    return "is in a graphics resource that is not mapped\nand is " + holder->locate(address);
  if (holder != nullptr && holder->state == Region::State::Freed) {
    const bool isGraphics = holder->origin == core::Origin::Graphics;
    return formatted("is in {}\nand is {}\nwhich was {} by {}",
                     isGraphics ? "a graphics resource that is not mapped" : "freed memory", holder->locate(address),
                     isGraphics ? "given up" : "freed",
                     holder->freed.call != nullptr ? holder->freed.describe() : "the runtime");
  }
  const RegionPointer nearest = regions().nearest(address);
  if (nearest && Range(nearest->start - kNearby, nearest->bytes + 2 * kNearby).holds(address, 1))
    return "is out of bounds\nand is " + nearest->locate(address);
  if (address < kNearby) return "is out of bounds\nand comes from a null pointer";
  if (isMapped(address)) return "is out of bounds\nand is host memory that is neither pinned, registered nor managed";
  return "is out of bounds" + (nearest ? "\nand is " + nearest->locate(address) : "");
}

class Memcheck final : public Checker<Memcheck> {
 public:
  Memcheck(Work& work, const device::CheckedRunner& runner) : Checker(work, runner) {
    if (!work.isReported) ranges.fill({0, UINT64_MAX});
  }

  void onEvent(const CheckSite& site, const Gang& gang) {
    if (site.event == CheckEvent::Allocate) return gang.forEachLane([&](uint32_t lane) { allocate(site, gang, lane); });
    if (site.event != CheckEvent::Free && areActiveLanesValid(site, gang)) return;
    bool mustStop = false;
    gang.forEachLane([&](uint32_t lane) {
      const bool isHarmless =
          site.event == CheckEvent::Free ? release(site, gang, lane) : !work_.isReported || checkLane(site, gang, lane);
      mustStop = mustStop || !isHarmless;
    });
    // The memory that it would damage may be the checker's own.
    if (mustStop && work_.isReported) runner_.abandon();
  }

 private:
  enum class Verdict : uint8_t { Valid, Misaligned, Unmapped, Outside };

  /// The memory around the address that the launch may use.
  Range usableAround(const CheckSite& site, uintptr_t address) {
    if (isInVariable(site))
      return {0, site.variableBytes != 0 ? site.variableBytes : runner_.context.dynamicSharedBytes};
    const Range shared(sharedStart(), sharedBytes());
    if (site.space == CheckSpace::Shared || shared.holds(address, 1)) return shared;
    const Region* region = work_.regionAt(address);
    if (region != nullptr && region->state == Region::State::Live)
      return region->heap ? Range() : Range(region->start, region->bytes);
    for (const Range range :
         {Range(runner_.parameters), stackOfThisThread(), Range({runner_.context.stacks, runner_.context.stacksBytes}),
          deviceCodeAround(address)}) {
      if (range.holds(address, 1)) return range;
    }
    return {};
  }

  /// It also lets the site's quick test know of that memory.
  bool isUsable(const CheckSite& site, uintptr_t address, uint64_t bytes) {
    if (lastSite_ == &site && last_.holds(address, bytes)) return true;
    last_ = usableAround(site, address);
    lastSite_ = &site;
    if (!last_.holds(address, bytes)) return false;
    if (site.extent() <= last_.bytes && !isInVariable(site))
      ranges[site.slot] = {last_.start, last_.bytes - site.extent() + 1};
    return true;
  }

  /// The quick test looks at inactive lanes too, which are often outside, as at the edge of a tile.
  bool areActiveLanesValid(const CheckSite& site, const Gang& gang) {
    if (!gang.isCompact(site)) return false;
    const Footprint footprint(site, gang);
    return ((footprint.start | gang.stride) & (site.alignment - 1)) == 0 &&
           isUsable(site, footprint.start, footprint.extent());
  }

  Verdict judge(const CheckSite& site, uintptr_t address, uint64_t bytes, bool isFirst) {
    if (!isUsable(site, address, bytes)) {
      const Region* region = site.space == CheckSpace::Generic ? work_.regionAt(address) : nullptr;
      if (region != nullptr && region->state == Region::State::Unmapped && region->holds(address, bytes))
        return Verdict::Unmapped;
      if (region == nullptr || !region->heap || !region->heap->isLive(address, bytes)) return Verdict::Outside;
    }
    return isFirst && address % site.alignment != 0 ? Verdict::Misaligned : Verdict::Valid;
  }

  /// Returns whether the lane can go on without harm.
  bool checkLane(const CheckSite& site, const Gang& gang, uint32_t lane) {
    const uint64_t bytes = gang.bytesOf(site, lane);
    for (uint32_t index = 0; index < site.count && bytes != 0; ++index) {
      const uintptr_t address = gang.valueOf(lane) + uint64_t{index} * site.step;
      const Verdict verdict = judge(site, address, bytes, index == 0);
      if (verdict == Verdict::Valid) continue;
      const uint64_t size = verdict == Verdict::Misaligned ? std::max<uint64_t>(bytes, site.alignment) : bytes;
      report(nameOf(site.event), {&work_, &site}, {}, 1, [&] {
        return formatted("Invalid {} {} of size {} bytes\n{}\n{}", nameOf(site.space), nameOf(site.event), size,
                         describeCulprit(site, gang.firstThread + lane), describe(site, address, verdict));
      });
      failLaunch(verdict);
      return verdict != Verdict::Outside || site.event == CheckEvent::Read;
    }
    return true;
  }

  /// As on a GPU. There the storage of a graphics resource stays usable.
  void failLaunch(Verdict verdict) {
    if (verdict == Verdict::Unmapped || std::exchange(hasFailed_, true)) return;
    work_.failLater(fail(verdict == Verdict::Misaligned ? cudaErrorMisalignedAddress : cudaErrorIllegalAddress,
                         "{} made an invalid access", device::demangled(work_.kernel->name)));
  }

  std::string describe(const CheckSite& site, uintptr_t address, Verdict verdict) {
    const char* fault = verdict == Verdict::Misaligned ? "misaligned" : "out of bounds";
    if (site.space == CheckSpace::Generic) {
      const Region* holder = work_.regionAt(address);
      if (verdict != Verdict::Misaligned) return formatted("Address {:#x} {}", address, explain(holder, address));
      return formatted("Address {:#x} is misaligned{}", address,
                       holder != nullptr ? "\nand is " + holder->locate(address) : "");
    }
    std::string what = "the block's shared memory";
    if (site.space == CheckSpace::LocalVariable) what = "a local variable";
    if (isInVariable(site) && site.variableBytes == 0) {
      what = "the dynamic shared memory";
    } else if (isInVariable(site) && site.space != CheckSpace::LocalVariable) {
      what = site.variable != nullptr ? formatted("'{}'", device::demangled(site.variable)) : "a variable";
    }
    return formatted("The address is {}\nand is {} {} ({} bytes)", fault,
                     describeOffset(static_cast<int64_t>(address - last_.start), last_.bytes), what, last_.bytes);
  }

  void allocate(const CheckSite& site, const Gang& gang, uint32_t lane) {
    if (const Region* region = work_.regionAt(gang.valueOf(lane)); region != nullptr && region->heap)
      region->heap->add({gang.valueOf(lane), gang.operands[lane], Place{&work_, &site}.describe()});
  }

  /// Returns whether free can take the pointer.
  bool release(const CheckSite& site, const Gang& gang, uint32_t lane) {
    const uintptr_t address = gang.valueOf(lane);
    if (address == 0) return true;
    const Region* region = work_.regionAt(address);
    const std::optional<HeapBlock> block =
        region != nullptr && region->heap ? region->heap->before(address) : std::nullopt;
    // A pointer that was moved up to align it has the block's own just before it.
    const bool isStart =
        block && (block->start == address || (address - block->start >= sizeof address &&
                                              reinterpret_cast<uintptr_t*>(address)[-1] == block->start));
    if (isStart && !block->isFreed) return region->heap->markFreed(block->start), true;
    report("free", {&work_, &site}, {}, 1, [&] {
      return formatted("Malloc/Free error encountered: {}\n{}\nAddress {:#x} {}",
                       isStart ? "Double free" : "Invalid pointer to free",
                       describeCulprit(site, gang.firstThread + lane), address,
                       isStart ? "was " + block->describe() : "did not come from malloc");
    });
    return false;
  }

  Range last_;
  const CheckSite* lastSite_ = nullptr;
  bool hasFailed_ = false;
};

}  // namespace

std::unique_ptr<device::BlockChecks> memcheckFor(Work& work, const device::CheckedRunner& runner) {
  return std::make_unique<Memcheck>(work, runner);
}

}  // namespace vernier::sanitizer
