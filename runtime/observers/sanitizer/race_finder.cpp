#include "runtime/observers/sanitizer/race_finder.h"

#include <cstring>

namespace vernier::sanitizer {
namespace {

std::optional<uint32_t> soleWarpOf(const AccessRecord& record) {
  return record.company == Company::OtherWarps ? std::nullopt : std::optional(record.warp());
}

/// Whether one record can stand for both, and a report would still be true.
bool canMerge(const AccessRecord& one, const AccessRecord& other) {
  if (one.time != other.time || one.kind != other.kind || one.company != other.company || one.block != other.block ||
      one.work != other.work)
    return false;
  const bool isSameLine =
      one.site == other.site ||
      (one.kind != AccessKind::Write && one.site->line == other.site->line && one.site->file == other.site->file);
  if (one.company == Company::OtherWarps) return isSameLine;
  return isSameLine && one.warp() == other.warp() && (one.company == Company::OwnWarp || one.hasThreadsOf(other));
}

void dropEmpty(LineHistory& line) {
  line.count -= std::ranges::remove(line.records(), 0U, &AccessRecord::bytes).size();
}

std::string describeAccess(const Place& place, const AccessRecord& access, uint32_t byte, bool namesStream) {
  std::string text = formatted("{} access at {}", writes(access.kind) ? "Write" : "Read", place.describe());
  std::string who;
  if (access.site != nullptr) {
    who = access.company == Company::None ? "by " + place.describeThread(access.threadAt(byte), access.block)
                                          : "by several threads in " + place.describeBlock(access.block);
  }
  if (namesStream) {
    who += who.empty() ? "" : ", ";
    who += place.work->stream == 0 ? "in the default stream" : formatted("in stream {:#x}", place.work->stream);
  }
  return text + "\n" + who;
}

}  // namespace

void RaceFinder::beginBlock(uint32_t block, uint32_t threads) {
  block_ = block;
  order_.beginBlock(threads);
}

[[gnu::always_inline]] inline bool RaceFinder::isEarlierWork(uint32_t number) {
  auto& [known, isEarlier] = otherWork_[number % otherWork_.size()];
  if (known != number) [[unlikely]] {
    known = number;
    isEarlier = work_.moment.comesAfter(workNumbered(number).moment);
  }
  return isEarlier;
}

/// An atomic needs no fence after it: the thread that sees its effect comes after it.
bool RaceFinder::hasAcquired(const AccessRecord& earlier, uint32_t warp) const {
  const uint32_t acquired = order_.acquired(warp);
  if (acquired == 0) return false;
  if (isOwnBlock(earlier)) {
    return earlier.time < acquired &&
           (isStrong(earlier.kind) || order_.blockFences().follow(soleWarpOf(earlier), earlier.time));
  }
  if (work_.pollsHost && earlier.work != work_.number &&
      Moment{work_.moment.queue, 0, knownToHost()}.comesAfter(workNumbered(earlier.work).moment))
    return true;
  return isStrong(earlier.kind) ||
         (earlier.time < acquired &&
          workNumbered(earlier.work).hasPublished(earlier.block, soleWarpOf(earlier), earlier.time));
}

uint64_t RaceFinder::unorderedInWarp(const AccessRecord& earlier, const AccessRecord& later, uint64_t bytes) const {
  if (order_.isBeforeWholeSync(later.warp(), earlier.time)) return 0;
  const bool hasSynced = order_.isBeforeAnySync(later.warp(), earlier.time);
  if (earlier.company != Company::None || later.company != Company::None) return hasSynced ? 0 : bytes;
  if (earlier.hasThreadsOf(later)) return 0;
  // The same pattern, shifted by whole elements.
  const int32_t shift = earlier.offset - later.offset;
  if (!hasSynced && earlier.stride == later.stride &&
      (later.stride == 0 || (std::has_single_bit(later.stride) && (shift & (later.stride - 1)) == 0)))
    return bytes;
  uint64_t found = 0;
  for (uint64_t rest = bytes; rest != 0; rest &= rest - 1) {
    const uint32_t one = earlier.threadAt(std::countr_zero(rest));
    const uint32_t other = later.threadAt(std::countr_zero(rest));
    if (one != other && !order_.isBeforeSyncOf(one, earlier.time, other)) found |= rest & -rest;
  }
  return found;
}

[[gnu::always_inline]] inline uint64_t RaceFinder::unordered(const AccessRecord& earlier, const AccessRecord& later,
                                                             uint64_t bytes) {
  const bool isOwn = isOwnBlock(earlier);
  if (isOwn ? order_.isBeforeBarrier(earlier.time) : earlier.work != work_.number && isEarlierWork(earlier.work))
    return 0;
  if (isOwn && soleWarpOf(earlier) == later.warp()) bytes = unorderedInWarp(earlier, later, bytes);
  return bytes != 0 && order_.acquired(later.warp()) != 0 && hasAcquired(earlier, later.warp()) ? 0 : bytes;
}

/// The oldest record that can only matter to a rarer race than those that stay.
void RaceFinder::forgetOne(LineHistory& line) {
  const std::span<AccessRecord> records = line.records();
  auto victim = std::ranges::find_if(
      records, [&](const AccessRecord& each) { return each.work != work_.number && isEarlierWork(each.work); });
  if (victim == records.end())
    victim = std::ranges::find_if(records, [&](const AccessRecord& each) { return each.kind != AccessKind::Write; });
  if (victim == records.end()) victim = records.begin();
  victim->bytes = 0;
  dropEmpty(line);
}

[[gnu::always_inline]] inline uint64_t RaceFinder::insert(const RacedMemory& memory, LineHistory& line,
                                                          const AccessRecord& access) {
  for (AccessRecord& record : line.records()) {
    if (canMerge(record, access)) return record.bytes |= access.bytes;
  }
  if (line.isFull() && memory.region != nullptr && memory.history->isOverBudget()) forgetOne(line);
  memory.history->append(line, access);
  return access.bytes;
}

/// The usual case in global memory, where the line has seen only work that this comes after.
[[gnu::always_inline]] inline bool RaceFinder::addAfterEarlierWork(const RacedMemory& memory, LineHistory& line,
                                                                   const AccessRecord& access) {
  const std::span<AccessRecord> records = line.records();
  for (const AccessRecord& each : records) {
    if (each.work == access.work || !isEarlierWork(each.work)) return false;
  }
  size_t kept = 0;
  for (AccessRecord& each : records) {
    if (access.kind == AccessKind::Write || access.kind == each.kind) each.bytes &= ~access.bytes;
    if (each.bytes != 0 && &records[kept++] != &each) records[kept - 1] = each;
  }
  line.count = kept;
  if (line.isFull() && memory.history->isOverBudget()) forgetOne(line);
  memory.history->append(line, access);
  return true;
}

RaceFinder::Settled RaceFinder::add(const RacedMemory& memory, uintptr_t line, const AccessRecord& access) {
  LineHistory& history = memory.history->at(line);
  if (memory.region == nullptr) return compareAndAdd(memory, line, history, access);
  const std::lock_guard lock(history.lock);
  return addAfterEarlierWork(memory, history, access) ? Settled() : compareAndAdd(memory, line, history, access);
}

/// A block's accesses of one kind become one record where they meet. Two of other blocks leave a third nothing to add.
struct RaceFinder::Likes {
  uint64_t inOwnWarp = 0;
  uint64_t inOtherWarps = 0;
  uint64_t inOneBlock = 0;
  uint64_t inTwoBlocks = 0;
};

/// It takes from the earlier record the bytes for which the later one can stand.
[[gnu::always_inline]] inline void RaceFinder::compare(const RacedMemory& memory, uintptr_t line, AccessRecord& earlier,
                                                       const AccessRecord& access, Likes& likes) {
  const uint64_t common = earlier.bytes & access.bytes;
  const bool conflicts = conflict(earlier.kind, access.kind);
  if (common == 0 || (!conflicts && earlier.kind != access.kind)) return;
  const uint64_t racing = unordered(earlier, access, common);
  if (conflicts) {
    if (racing != 0) reportRace(memory, line, earlier, access, racing);
    if (access.kind == AccessKind::Write) earlier.bytes &= ~common;
  } else if (racing == 0 || isOwnBlock(earlier)) {
    (soleWarpOf(earlier) == access.warp() ? likes.inOwnWarp : likes.inOtherWarps) |= racing;
    earlier.bytes &= ~common;
  } else {
    likes.inTwoBlocks |= likes.inOneBlock & common;
    likes.inOneBlock |= common;
  }
}

[[gnu::noinline]] RaceFinder::Settled RaceFinder::compareAndAdd(const RacedMemory& memory, uintptr_t line,
                                                                LineHistory& history, const AccessRecord& access) {
  Likes likes{access.company == Company::OwnWarp ? access.bytes : 0,
              access.company == Company::OtherWarps ? access.bytes : 0};
  AccessRecord* kept = history.records().data();
  for (AccessRecord& earlier : history.records()) {
    if (memory.region == nullptr && order_.isBeforeBarrier(earlier.time)) continue;
    compare(memory, line, earlier, access, likes);
    if (earlier.bytes == 0) continue;
    if (kept != &earlier) *kept = earlier;
    ++kept;
  }
  history.count = kept - history.records().data();

  AccessRecord part = access;
  const auto put = [&](uint64_t bytes, Company company) -> uint64_t {
    part.bytes = bytes & ~likes.inTwoBlocks;
    part.company = company;
    return part.bytes != 0 ? insert(memory, history, part) : 0;
  };
  const Settled settled{likes.inTwoBlocks | put(likes.inOtherWarps, Company::OtherWarps),
                        put(likes.inOwnWarp & ~likes.inOtherWarps, Company::OwnWarp)};
  put(access.bytes & ~(likes.inOwnWarp | likes.inOtherWarps), Company::None);
  return settled;
}

bool RaceFinder::storesSameValue(uintptr_t line, const AccessRecord& earlier, const AccessRecord& later,
                                 uint32_t byte) const {
  if (earlier.kind != AccessKind::Write || later.kind != AccessKind::Write || earlier.site == nullptr ||
      later.site == nullptr)
    return false;
  if (later.site->constant != 0 && later.site->constant == earlier.site->constant) return true;
  const uint32_t size = later.site->bytes;
  if (!later.site->tellsValue || size > sizeof(uint64_t) || !std::has_single_bit(size)) return false;
  const uint64_t value = stored_[later.threadAt(byte)];
  // The other thread may not have got from its check to its store yet.
  if (isOwnBlock(earlier) && earlier.site == later.site && stored_[earlier.threadAt(byte)] == value) return true;
  return std::memcmp(reinterpret_cast<const void*>(line + byte / size * size), &value, size) == 0;
}

[[gnu::noinline]] void RaceFinder::reportRace(const RacedMemory& memory, uintptr_t line, const AccessRecord& earlier,
                                              const AccessRecord& later, uint64_t bytes) {
  // Each thread counts once, and is judged by the first of its bytes.
  uint64_t count = 0;
  uint32_t first = 0;
  std::optional<uint32_t> last;
  for (uint64_t rest = bytes; rest != 0; rest &= rest - 1) {
    const uint32_t byte = std::countr_zero(rest);
    if (std::exchange(last, later.threadAt(byte)) == later.threadAt(byte)) continue;
    if (!storesSameValue(line, earlier, later, byte) && count++ == 0) first = byte;
  }
  if (count == 0) return;
  const bool isOtherWork = earlier.work != work_.number;
  const Place before{isOtherWork ? &workNumbered(earlier.work) : &work_, earlier.site};
  const Place now{&work_, later.site};
  report("race", now, before, count, [&] {
    const uintptr_t address = line + first;
    return formatted("Error: Race reported between {}\nand {}\nAddress {:#x} is {}",
                     describeAccess(before, earlier, first, isOtherWork),
                     describeAccess(now, later, first, isOtherWork), address,
                     memory.region != nullptr ? memory.region->locate(address)
                                              : "at " + describeSharedPlace(address - memory.start, *later.site));
  });
}

}  // namespace vernier::sanitizer
