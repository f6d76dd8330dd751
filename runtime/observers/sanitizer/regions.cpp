#include "runtime/observers/sanitizer/regions.h"

#include "runtime/observers/sanitizer/findings.h"

namespace vernier::sanitizer {
namespace {

using abi::CheckTool;
using core::MemoryEvent;
using core::Origin;

/// All other memory starts with contents, or can be written where no check sees it.
bool startsUnwritten(const Region& region) {
  return region.heap || region.origin == Origin::Device || region.origin == Origin::Pool ||
         region.origin == Origin::Graph;
}

Region regionFor(MemoryEvent event, std::span<const char> range, const core::Allocation* allocation) {
  Region region{reinterpret_cast<uintptr_t>(range.data()), range.size()};
  if (allocation != nullptr) {
    region.origin = allocation->origin;
    region.what = allocation->describe();
    region.made = allocation->provenance;
  } else if (event == MemoryEvent::HeapAdded) {
    region.what = "the heap of malloc";
    region.heap = std::make_shared<HeapBlocks>();
  } else {
    return region;
  }
  if (options().tool == CheckTool::Initcheck && startsUnwritten(region))
    region.written = std::make_shared<WrittenBytes>(region.start, region.bytes);
  if (options().tool == CheckTool::Racecheck)
    region.history = std::make_shared<AccessHistory>(region.start, region.bytes);
  return region;
}

uint64_t distanceTo(const Region& region, uintptr_t address) {
  return address < region.start ? region.start - address : address - region.start - region.bytes;
}

}  // namespace

std::string describeOffset(int64_t offset, uint64_t bytes) {
  const auto distance = static_cast<uint64_t>(offset);
  if (offset < 0) return formatted("{} bytes before", -distance);
  return distance < bytes ? formatted("{} bytes into", distance) : formatted("{} bytes after", distance - bytes);
}

std::string Region::describe() const {
  std::string text = formatted("{} at {:#x}", what, start);
  if (made.call != nullptr) text += ", from " + made.describe();
  return text;
}

std::string Region::locate(uintptr_t address) const {
  return formatted("{} {}", describeOffset(static_cast<int64_t>(address - start), bytes), describe());
}

void Regions::add(Region region) {
  auto first = byStart_.lower_bound(region.start);
  if (first != byStart_.begin() && std::prev(first)->second->holds(region.start)) --first;
  byStart_.erase(first, byStart_.lower_bound(region.start + region.bytes));
  const uintptr_t start = region.start;
  byStart_[start] = std::make_shared<Region>(std::move(region));
}

void Regions::apply(MemoryEvent event, std::span<const char> range, const core::Allocation* allocation) {
  const std::lock_guard lock(mutex_);
  snapshot_ = nullptr;
  if (event == MemoryEvent::Added || event == MemoryEvent::HeapAdded || event == MemoryEvent::InternalAdded)
    return add(regionFor(event, range, allocation));
  const auto found = byStart_.find(reinterpret_cast<uintptr_t>(range.data()));
  if (found == byStart_.end()) return;
  Region region = *found->second;
  if (event == MemoryEvent::Changed) {
    region.what = allocation->describe();
  } else if (event == MemoryEvent::Mapped || event == MemoryEvent::Unmapped) {
    region.state = event == MemoryEvent::Mapped ? Region::State::Live : Region::State::Unmapped;
  } else {
    region = {region.start, region.bytes, Region::State::Freed,          region.origin,
              region.what,  region.made,  core::Provenance::ofThisCall()};
  }
  found->second = std::make_shared<Region>(std::move(region));
}

std::shared_ptr<const RegionSnapshot> Regions::snapshot() {
  const std::lock_guard lock(mutex_);
  if (snapshot_) return snapshot_;
  RegionSnapshot all;
  for (const auto& [start, region] : byStart_) {
    if (region->state != Region::State::Freed) all.push_back(region);
  }
  return snapshot_ = std::make_shared<RegionSnapshot>(std::move(all));
}

RegionPointer Regions::find(uintptr_t address) const {
  const std::lock_guard lock(mutex_);
  const auto after = byStart_.upper_bound(address);
  return after != byStart_.begin() && std::prev(after)->second->holds(address) ? std::prev(after)->second : nullptr;
}

RegionPointer Regions::nearest(uintptr_t address) const {
  if (RegionPointer holder = find(address)) return holder;
  const std::lock_guard lock(mutex_);
  RegionPointer best;
  for (const auto& [start, region] : byStart_) {
    if (region->origin && region->state != Region::State::Freed &&
        (!best || distanceTo(*region, address) < distanceTo(*best, address)))
      best = region;
  }
  return best;
}

Regions& regions() {
  static auto* const all = new Regions;
  return *all;
}

}  // namespace vernier::sanitizer
