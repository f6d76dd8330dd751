// Most reads of a tile or a table repeat what other threads of the block have just done, and need not reach its
// history.
#pragma once

#include "runtime/observers/sanitizer/race_finder.h"

namespace vernier::sanitizer {

/// Owns what is known of some lines at the block's present time. Only the thread that runs the block may call it.
class KnownLines {
 public:
  explicit KnownLines(RaceFinder& finder) : finder_(finder) {}

  /// Whether nothing more has to be done for the access. `isExact` says that it has all the bytes of the mask.
  [[gnu::always_inline]] bool absorb(const abi::CheckSite& site, AccessKind kind, uint32_t warp, uintptr_t line,
                                     uint64_t mask, bool isExact) {
    Entry& entry = entries_[indexOf(line)];
    if (entry.tag != tagOf(line, kind) || entry.time != finder_.order().now()) return false;
    if ((mask & ~(entry.settled.forAll | (entry.warp == warp ? entry.settled.forWarp : 0))) == 0) return true;
    if (!isExact || !entry.isHeld) return false;
    AccessRecord& held = held_[indexOf(line)].record;
    if (held.site->line != site.line || held.site->file != site.file) return false;
    held.bytes |= mask & ~entry.settled.forAll;
    held.company = Company::OtherWarps;
    entry.settled.forAll |= mask;
    return true;
  }

  /// Passes an access on to the finder.
  void add(const RacedMemory& memory, uintptr_t line, const AccessRecord& access) {
    const RaceFinder::Settled settled = finder_.add(memory, line, access);
    if ((settled.forAll | settled.forWarp) == 0) return;
    Entry& entry = claim(line, access);
    entry.settled.forAll |= settled.forAll;
    entry.settled.forWarp = settled.forWarp | (entry.warp == access.warp() ? entry.settled.forWarp : 0);
    entry.warp = access.warp();
  }

  /// For memory that the launch never writes, where it does not matter who else reads it. The finder gets one record
  /// for all the block's reads of the line.
  void hold(const RacedMemory& memory, uintptr_t line, const AccessRecord& access) {
    Entry& entry = claim(line, access);
    entry.settled.forAll |= access.bytes;
    entry.isHeld = true;
    held_[indexOf(line)] = {memory, access};
    if (!std::exchange(entry.isListed, true)) listed_.push_back(indexOf(line));
  }

  /// Before time passes, and at the end of a block.
  void releaseAll() {
    for (const uint32_t index : listed_) {
      release(index);
      entries_[index].isListed = false;
    }
    listed_.clear();
  }

 private:
  static constexpr uint32_t kIndexBits = 9;

  struct Entry {
    uintptr_t tag = 0;
    RaceFinder::Settled settled;
    uint32_t time = 0;
    uint8_t warp = 0;
    bool isHeld = false;
    bool isListed = false;
  };

  struct Held {
    RacedMemory memory;
    AccessRecord record;
  };

  static uintptr_t tagOf(uintptr_t line, AccessKind kind) { return line | static_cast<uintptr_t>(kind); }
  static uint32_t indexOf(uintptr_t line) {
    constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    return line / kLineBytes * kGoldenRatio >> (64 - kIndexBits);
  }

  void release(uint32_t index) {
    if (std::exchange(entries_[index].isHeld, false))
      finder_.add(held_[index].memory, entries_[index].tag / kLineBytes * kLineBytes, held_[index].record);
  }

  Entry& claim(uintptr_t line, const AccessRecord& access) {
    release(indexOf(line));
    Entry& entry = entries_[indexOf(line)];
    if (entry.tag != tagOf(line, access.kind) || entry.time != access.time) entry.settled = {};
    entry.tag = tagOf(line, access.kind);
    entry.time = access.time;
    return entry;
  }

  RaceFinder& finder_;
  std::array<Entry, 1 << kIndexBits> entries_{};
  std::array<Held, 1 << kIndexBits> held_{};
  std::vector<uint32_t> listed_;
};

}  // namespace vernier::sanitizer
