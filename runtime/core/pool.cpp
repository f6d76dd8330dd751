#include "runtime/core/pool.h"

#include <bit>

#include "common/arithmetic.h"

namespace vernier::core {
namespace {

/// Eight sizes to each doubling, so that requests that are alike find each other's memory.
size_t sizeClassOf(size_t bytes) {
  return std::max(bytes, roundUp(bytes, std::max<size_t>(256, std::bit_floor(bytes) / 8)));
}

}  // namespace

std::shared_ptr<device::Memory> Pool::takeSpare(size_t size, const Stream& stream) {
  const bool isOpportunistic = reusePolicies[cudaMemPoolReuseAllowOpportunistic - 1] != 0;
  const std::lock_guard lock(mutex_);
  for (auto [spare, end] = spares_.equal_range(size); spare != end; ++spare) {
    if (spare->second.stream == stream.id() || (isOpportunistic && spare->second.freedAt.reached()))
      return std::move(spares_.extract(spare).mapped().memory);
  }
  return nullptr;
}

Result<char*> Pool::allocate(Allocations& allocations, const Stream& stream, size_t bytes) {
  if (isImported) return fail(cudaErrorInvalidValue, "only the process that made a pool can allocate from it");
  const size_t size = sizeClassOf(bytes);
  if (properties.maxSize != 0 && !fitsWithin(used.current, size, properties.maxSize)) {
    return fail(cudaErrorMemoryAllocation, bytes, " bytes do not fit a pool of at most ", properties.maxSize,
                " that has ", used.current.load(), " in use");
  }
  std::shared_ptr<device::Memory> memory = takeSpare(size, stream);
  if (!memory) {
    if (size > context_.device().freeBytes()) trimTo(0);
    memory = TRY(allocations.obtain(context_, size, device::MemoryKind::Device));
    reserved.add(size);
  }
  used.add(size);
  Allocation allocation{&context_, Origin::Pool, memory->address(), bytes, memory};
  allocation.pool = shared_from_this();
  allocations.add(std::move(allocation));
  return memory->address();
}

void Pool::release(const Allocation& allocation, device::Point point, uint64_t stream) {
  const size_t size = sizeClassOf(allocation.bytes);
  used.subtract(size);
  const std::lock_guard lock(mutex_);
  spares_.emplace(size, Spare{allocation.memory, std::move(point), stream});
}

void Pool::trimTo(size_t bytes) {
  const std::lock_guard lock(mutex_);
  std::erase_if(spares_, [&](const auto& spare) {
    const bool goes = reserved.current > bytes && spare.second.freedAt.reached();
    if (goes) reserved.subtract(spare.first);
    return goes;
  });
}

Status Pool::setAccess(Context& user, cudaMemAccessFlags flags) {
  if (flags != cudaMemAccessFlagsProtReadWrite && (flags != cudaMemAccessFlagsProtNone || &user == &context_))
    return fail(cudaErrorInvalidValue, "device ", user.ordinal(), " cannot be given the access ",
                static_cast<int>(flags));
  if (&user == &context_) return {};
  if (flags != cudaMemAccessFlagsProtNone) TRY(user.reach(context_));
  const std::lock_guard lock(mutex_);
  access_[&user] = flags;
  return {};
}

cudaMemAccessFlags Pool::access(const Context& user) const {
  if (&user == &context_) return cudaMemAccessFlagsProtReadWrite;
  const std::lock_guard lock(mutex_);
  const auto found = access_.find(&user);
  return found != access_.end() ? found->second : cudaMemAccessFlagsProtNone;
}

}  // namespace vernier::core
