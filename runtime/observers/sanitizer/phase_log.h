// Between two barriers, most kernels write no byte of shared memory that another thread uses. Seeing that takes two
// masks for each line. The accesses are only listed meanwhile, for the case that they have to be compared after all.
#pragma once

#include <array>

#include "runtime/observers/sanitizer/checker.h"

namespace vernier::sanitizer {

/// Owns the list and the masks of one block's shared memory. Only the thread that runs the block may call it.
class PhaseLog {
 public:
  PhaseLog(uintptr_t start, uint32_t bytes) : start_(start), bytes_(bytes), lines_(start, bytes) {}

  void beginPhase() {
    ++phase_;
    isOpen_ = true;
    count_ = 0;
  }

  bool isOpen() const { return isOpen_; }

  /// The same as the next, for the usual access: the first lanes of a gang are at neighbouring elements.
  [[gnu::always_inline]] bool tryToAddDense(const abi::CheckSite& site, const Gang& gang) {
    const uint64_t bytes = std::countr_zero(uint64_t{gang.lanes} + 1) * gang.stride;
    const uint64_t offset = gang.first - start_;
    if (!isOpen_ || count_ == entries_.size() || offset >= bytes_ || bytes > bytes_ - offset) return false;
    const bool writes = site.event != abi::CheckEvent::Read;
    const uint64_t owners = ownersOf(gang, gang.stride);
    Line* line = &lines_.at(gang.first);
    uint64_t mask = ~uint64_t{0} << gang.first % kLineBytes;
    uint64_t end = gang.first % kLineBytes + bytes;
    for (; end > kLineBytes; end -= kLineBytes, mask = ~uint64_t{0}) {
      if (!line++->take(phase_, mask, writes, owners)) return false;
    }
    if (!line->take(phase_, mask & ~uint64_t{0} >> (kLineBytes - end), writes, owners)) return false;
    entries_[count_++] = {&site, gang.first, gang.lanes, gang.firstThread, gang.stride};
    return true;
  }

  /// Takes an access whose values are evenly spaced, unless it may race with one that is listed.
  [[gnu::always_inline]] bool tryToAdd(const abi::CheckSite& site, const Gang& gang, const Footprint& footprint) {
    const bool writes = site.event != abi::CheckEvent::Read;
    const uint64_t owners = ownersOf(gang, footprint.laneBytes);
    if ((writes && owners == kMixed) || count_ == entries_.size() ||
        footprint.start - start_ + footprint.extent() > bytes_)
      return false;
    const bool isHarmless = footprint.allLines([&](uintptr_t address, uint64_t mask, uint64_t shift) {
      return lines_.at(address).take(phase_, mask, writes, owners == kMixed ? kMixed : owners + (shift << kShapeBits));
    });
    if (isHarmless) entries_[count_++] = {&site, gang.first, gang.lanes, gang.firstThread, gang.stride};
    return isHarmless;
  }

  /// Calls `visit(site, gang)` for each that is listed, and takes no more in this phase.
  void close(auto visit) {
    isOpen_ = false;
    for (const Entry& entry : std::span(entries_).first(count_))
      visit(*entry.site, Gang{entry.lanes, entry.firstThread, entry.first, entry.stride, nullptr, nullptr});
    count_ = 0;
  }

 private:
  static constexpr size_t kMostEntries = 2048;
  static constexpr uint64_t kMixed = 0;
  static constexpr unsigned kShapeBits = 12;

  struct Entry {
    const abi::CheckSite* site;
    uint64_t first;
    uint32_t lanes;
    uint32_t firstThread;
    uint64_t stride;
  };

  struct Line {
    bool take(uint64_t now, uint64_t mask, bool writes, uint64_t accessOwners) {
      if (phase != now) *this = {now, accessOwners, 0, 0};
      if (owners != accessOwners) owners = kMixed;
      const uint64_t clash = mask & (writes ? used : written);
      written |= writes ? mask : 0;
      used |= mask;
      return clash == 0 || owners != kMixed;
    }

    uint64_t phase;
    uint64_t owners;
    uint64_t used;
    uint64_t written;
  };

  /// Two accesses with the same number give each byte to the same thread.
  static uint64_t ownersOf(const Gang& gang, uint64_t laneBytes) {
    if (gang.stride >= laneBytes) return (gang.first - gang.firstThread * gang.stride) << kShapeBits | gang.stride;
    if ((gang.lanes & (gang.lanes - 1)) != 0) return kMixed;
    return kLineBytes + 1 + gang.firstThread + std::countr_zero(gang.lanes);
  }

  uintptr_t start_;
  uint32_t bytes_;
  Shadow<Line> lines_;
  uint64_t phase_ = 0;
  bool isOpen_ = false;
  size_t count_ = 0;
  std::array<Entry, kMostEntries> entries_;
};

}  // namespace vernier::sanitizer
