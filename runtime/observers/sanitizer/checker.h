// What the tools' checkers of blocks have in common.
#pragma once

#include <bit>

#include "runtime/device/checks.h"
#include "runtime/device/symbols.h"
#include "runtime/observers/sanitizer/findings.h"

namespace vernier::sanitizer {

/// Active lanes of one warp that are next to each other, with evenly spaced addresses.
struct Run {
  uint32_t lane;
  uint32_t count;
  uintptr_t address;
  /// 0, or else from the size of an access up to a line.
  uint32_t stride;
};

/// The arguments of an abi::CheckEntry.
struct Gang {
  uint64_t valueOf(uint32_t lane) const { return values != nullptr ? values[lane] : first + lane * stride; }
  /// Whether it has a Footprint.
  bool isCompact(const abi::CheckSite& site) const {
    return values == nullptr && stride <= kLineBytes && site.bytes != 0;
  }
  /// Whether its active lanes are the first, and each accesses one element just after that of the lane before.
  bool isDense(const abi::CheckSite& site) const {
    return isCompact(site) && stride == site.bytes && site.count == 1 && (lanes & (lanes + 1)) == 0;
  }
  uint64_t bytesOf(const abi::CheckSite& site, uint32_t lane) const {
    return site.bytes != 0 ? site.bytes : operands[lane];
  }

  void forEachLane(auto visit) const {
    for (uint32_t rest = lanes; rest != 0; rest &= rest - 1) visit(static_cast<uint32_t>(std::countr_zero(rest)));
  }

  /// Calls `visit(warp, mask)`. A gang lies across two warps only if its code cannot tell.
  void forEachWarp(auto visit) const {
    const uint64_t both = uint64_t{lanes} << firstThread % abi::kWarpSize;
    for (const uint32_t half : {0, 1}) {
      if (const auto mask = static_cast<uint32_t>(both >> half * abi::kWarpSize))
        visit(firstThread / abi::kWarpSize + half, mask);
    }
  }

  [[gnu::always_inline]] void forEachRun(uint64_t bytes, auto visit) const {
    for (uint64_t rest = lanes; rest != 0;) {
      const uint32_t lane = std::countr_zero(rest);
      uint32_t count =
          std::min<uint32_t>(std::countr_one(rest >> lane), abi::kWarpSize - (firstThread + lane) % abi::kWarpSize);
      const uint64_t step = values != nullptr && count > 1 ? values[lane + 1] - values[lane] : stride;
      if (step != 0 && (step < bytes || step > kLineBytes)) count = 1;
      for (uint32_t next = 2; values != nullptr && next < count; ++next) {
        if (values[lane + next] - values[lane + next - 1] != step) count = next;
      }
      visit(Run{lane, count, valueOf(lane), count > 1 ? static_cast<uint32_t>(step) : 0});
      rest &= ~uint64_t{0} << (lane + count);
    }
  }

  uint32_t lanes;
  uint32_t firstThread;
  uint64_t first;
  uint64_t stride;
  const uint64_t* values;
  const uint64_t* operands;
};

/// All that a gang with evenly spaced values accesses at one site, with the gaps between its active lanes.
struct Footprint {
  Footprint(const abi::CheckSite& site, const Gang& gang)
      : start(gang.first + std::countr_zero(gang.lanes) * gang.stride),
        laneBytes(site.step == site.bytes ? site.extent() : site.bytes),
        bytes((std::bit_width(gang.lanes) - 1 - std::countr_zero(gang.lanes)) * gang.stride + laneBytes),
        count(site.step == site.bytes ? 1 : site.count),
        step(site.step),
        isExact(gang.stride == 0 ||
                (gang.stride <= laneBytes && (gang.lanes & (gang.lanes + (gang.lanes & -gang.lanes))) == 0)) {}

  uint64_t extent() const { return uint64_t{count - 1} * step + bytes; }

  /// Calls `test(line, mask, shift)` until it fails. `shift` is the distance of that part from the first.
  [[gnu::always_inline]] bool allLines(auto test) const {
    for (uint64_t shift = 0, left = count; left != 0; --left, shift += step) {
      uintptr_t line = (start + shift) / kLineBytes * kLineBytes;
      uint64_t mask = ~uint64_t{0} << (start + shift) % kLineBytes;
      uint64_t end = start + shift + bytes - line;
      for (; end > kLineBytes; end -= kLineBytes, line += kLineBytes, mask = ~uint64_t{0}) {
        if (!test(line, mask, shift)) return false;
      }
      if (!test(line, mask & ~uint64_t{0} >> (kLineBytes - end), shift)) return false;
    }
    return true;
  }

  uintptr_t start;
  uint64_t laneBytes;
  /// It has `count` parts of this size, `step` apart.
  uint64_t bytes;
  uint32_t count;
  uint32_t step;
  /// Whether a part has no gaps.
  bool isExact;
};

/// `Tool::onEvent(site, gang)` gets each check.
template <typename Tool>
class Checker : public device::BlockChecks {
  friend Tool;

  Checker(Work& work, const device::CheckedRunner& runner) : work_(work), runner_(runner) {
    check = [](abi::CheckServices* services, const abi::CheckSite* site, uint32_t lanes, uint32_t firstThread,
               uint64_t first, int64_t stride, const uint64_t* values, const uint64_t* operands) {
      static_cast<Tool*>(services)->onEvent(
          *site, Gang{lanes, firstThread, first, static_cast<uint64_t>(stride), values, operands});
    };
  }

  uint64_t blockNumber() const {
    const auto& index = runner_.context.blockIndex;
    return index[0] + work_.grid[0] * (index[1] + uint64_t{work_.grid[1]} * index[2]);
  }
  uint32_t blockThreads() const { return work_.block[0] * work_.block[1] * work_.block[2]; }
  uintptr_t sharedStart() const { return sharedStart_; }
  uint32_t sharedBytes() const { return sharedBytes_; }
  bool isShared(uintptr_t address) const { return address - sharedStart_ < sharedBytes_; }

  /// The two lines of a report that say where and who.
  std::string describeCulprit(const abi::CheckSite& site, uint32_t thread) const {
    const Place place{&work_, &site};
    return formatted("at {}\nby {}", place.describe(), place.describeThread(thread, blockNumber()));
  }

  Work& work_;
  device::CheckedRunner runner_;
  uintptr_t sharedStart_ = reinterpret_cast<uintptr_t>(runner_.context.shared);
  uint32_t sharedBytes_ = runner_.context.dynamicSharedOffset + runner_.context.dynamicSharedBytes;
};

/// As in "offset 8 of shared memory, in 'tile'".
inline std::string describeSharedPlace(uint64_t offset, const abi::CheckSite& site) {
  return formatted("offset {} of the block's shared memory{}", offset,
                   site.variable != nullptr ? formatted(", in '{}'", device::demangled(site.variable)) : "");
}

}  // namespace vernier::sanitizer
