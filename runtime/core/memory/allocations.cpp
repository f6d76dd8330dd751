#include "runtime/core/memory/allocations.h"

#include <algorithm>

#include "common/arithmetic.h"
#include "runtime/core/handles/handle_table.h"
#include "runtime/core/handles/memory_hook.h"
#include "runtime/core/memory/usage.h"

namespace vernier::core {
namespace {

const char* nameOf(Origin origin) {
  switch (origin) {
    case Origin::Device: return "device memory";
    case Origin::Managed: return "managed memory";
    case Origin::Pinned: return "pinned host memory";
    case Origin::Registered: return "registered host memory";
    case Origin::Pool: return "memory from a pool";
    case Origin::Graph: return "memory of a graph";
    case Origin::OtherProcess: return "memory of another process";
    case Origin::ManagedVariable: return "a managed variable";
    case Origin::Variable: return "a device variable";
    case Origin::Graphics: return "a mapped graphics buffer";
    case Origin::Virtual: return "memory of cuMemMap";
    case Origin::External: return "external memory";
  }
  return "";
}

/// `sign` is 1 as it comes and -1 as it goes. Memory that belongs to a module, another process or API does not count.
void count(const Allocation& allocation, int sign) {
  constexpr std::array kOnDevice{Origin::Device, Origin::Pool, Origin::Graph, Origin::Virtual};
  const int64_t change = sign * static_cast<int64_t>(allocation.bytes);
  if (std::ranges::count(kOnDevice, allocation.origin) != 0) countMemory(MemoryUse::Device, change);
  if (allocation.origin == Origin::Managed) countMemory(MemoryUse::Managed, change);
  if (allocation.isHostMemory()) countMemory(MemoryUse::Pinned, change);
}

void tellOf(MemoryEvent event, const Allocation& allocation) {
  tellOfMemory(event, {allocation.deviceAddress(allocation.address), allocation.bytes}, &allocation);
}

}  // namespace

Status Allocation::checkRange(const void* pointer, size_t length) const {
  if (fitsWithin(offsetOf(pointer), length, bytes)) return {};
  return fail(cudaErrorInvalidValue, "{} bytes at {} run {} bytes past the end of {}", length, pointer,
              length - (bytes - offsetOf(pointer)), describe());
}

std::string Allocation::describe() const {
  return formatted("{} ({} bytes)", label ? formatted("'{}'", *label) : nameOf(origin), bytes);
}

Result<std::unique_ptr<device::Memory>> Allocations::obtain(Context& context, size_t bytes, device::MemoryKind kind) {
  if (auto memory = context.device().allocate(bytes, kind); memory.ok()) return memory;
  trimPools_();
  const std::lock_guard lock(mutex_);
  quarantine_.clear();
  return context.device().allocate(bytes, kind);
}

bool Allocations::overlapsLocked(std::span<const char> range) const {
  const auto after = byAddress_.lower_bound(range.data() + range.size());
  return after != byAddress_.begin() && std::prev(after)->first + std::prev(after)->second.bytes > range.data();
}

bool Allocations::overlaps(std::span<const char> range) const {
  const std::shared_lock lock(mutex_);
  return overlapsLocked(range);
}

bool Allocations::add(Allocation allocation) {
  ASSERT(allocation.context != nullptr);
  ASSERT((allocation.origin == Origin::Pool) == (allocation.pool != nullptr));
  constexpr std::array kOwnedElsewhere{Origin::Variable, Origin::ManagedVariable, Origin::Graphics, Origin::Graph};
  if (std::ranges::count(kOwnedElsewhere, allocation.origin) == 0) allocation.provenance = Provenance::ofThisCall();
  allocation.id = nextHandle();
  if (allocation.isManaged()) allocation.advice = std::make_shared<Advice>();
  const std::lock_guard lock(mutex_);
  const char* start = allocation.address;
  if (overlapsLocked({start, allocation.bytes})) return false;
  if (allocation.deviceAddress(start) != start) aliases_.emplace(allocation.deviceAddress(start), start);
  count(allocation, 1);
  tellOf(MemoryEvent::Added, allocation);
  byAddress_.emplace(start, std::move(allocation));
  return true;
}

std::optional<Allocation> Allocations::find(const void* pointer) const {
  const std::shared_lock lock(mutex_);
  const auto* byte = static_cast<const char*>(pointer);
  if (const auto after = byAddress_.upper_bound(byte); after != byAddress_.begin()) {
    const Allocation& candidate = std::prev(after)->second;
    if (candidate.offsetOf(pointer) < candidate.bytes) return candidate;
  }
  const auto after = aliases_.upper_bound(byte);
  if (after == aliases_.begin()) return std::nullopt;
  const Allocation& candidate = byAddress_.at(std::prev(after)->second);
  return candidate.offsetOf(pointer) < candidate.bytes ? std::optional(candidate) : std::nullopt;
}

Result<Allocation> Allocations::findStart(const void* pointer, std::initializer_list<Origin> origins) const {
  std::optional<Allocation> found = find(pointer);
  if (!found) return unknown(pointer, nameOf(*origins.begin()));
  if (std::ranges::find(origins, found->origin) == origins.end()) {
    return fail(cudaErrorInvalidValue, "{} is {}, not {}", pointer, nameOf(found->origin), nameOf(*origins.begin()));
  }
  if (found->address != pointer) {
    return fail(cudaErrorInvalidValue, "{} is {} bytes into {}, which starts at {}", pointer, found->offsetOf(pointer),
                found->describe(), static_cast<void*>(found->address));
  }
  return std::move(*found);
}

std::optional<Allocation> Allocations::take(const void* pointer) {
  const std::lock_guard lock(mutex_);
  auto taken = byAddress_.extract(static_cast<const char*>(pointer));
  if (taken.empty()) return std::nullopt;
  count(taken.mapped(), -1);
  tellOf(MemoryEvent::Removed, taken.mapped());
  aliases_.erase(taken.mapped().deviceAddress(pointer));
  return std::move(taken.mapped());
}

bool Allocations::remove(const void* pointer) {
  std::optional<Allocation> freed = take(pointer);
  if (freed &&
      (freed->origin == Origin::Device || freed->origin == Origin::Managed || freed->origin == Origin::Pinned)) {
    const std::lock_guard lock(mutex_);
    quarantine_.add(freed->address, freed->bytes, std::move(freed->memory), freed->describe());
  }
  return freed.has_value();
}

void Allocations::removeAllOf(const Context& context) {
  // Destroyed after the lock is let go, since a pool's destructor takes that of its context.
  std::vector<std::shared_ptr<Pool>> pools;
  const std::lock_guard lock(mutex_);
  std::erase_if(byAddress_, [&](const auto& entry) {
    if (entry.second.pool) pools.push_back(entry.second.pool);
    const Origin origin = entry.second.origin;
    const bool goes =
        entry.second.context == &context && origin != Origin::Virtual && origin != Origin::ManagedVariable;
    if (goes) count(entry.second, -1);
    if (goes) tellOf(MemoryEvent::Destroyed, entry.second);
    return goes;
  });
  std::erase_if(aliases_, [&](const auto& entry) { return !byAddress_.contains(entry.second); });
  quarantine_.clear();
}

Status Allocations::change(const void* pointer, const std::function<void(Allocation&)>& edit) {
  if (const std::optional<Allocation> found = find(pointer)) {
    const std::lock_guard lock(mutex_);
    if (const auto entry = byAddress_.find(found->address); entry != byAddress_.end()) {
      edit(entry->second);
      tellOf(MemoryEvent::Changed, entry->second);
      return {};
    }
  }
  return unknown(pointer, "in an allocation");
}

std::vector<Allocation> Allocations::live() const {
  const std::shared_lock lock(mutex_);
  std::vector<Allocation> live;
  for (const auto& [address, allocation] : byAddress_) {
    if (allocation.provenance.call != nullptr) live.push_back(allocation);
  }
  return live;
}

Error Allocations::unknown(const void* pointer, const char* wanted) const {
  const std::shared_lock lock(mutex_);
  if (const std::string* freed = quarantine_.describe(pointer))
    return fail(cudaErrorInvalidValue, "{} was {}, which has been freed already", pointer, *freed);
  return fail(cudaErrorInvalidValue, "{} is not {}, or it has been freed already", pointer, wanted);
}

}  // namespace vernier::core
