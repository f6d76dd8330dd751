#include "runtime/core/operations/memory/pools.h"

#include <mutex>

#include "runtime/core/operations/checks.h"
#include "runtime/core/runtime.h"

namespace vernier::core {
namespace {

Result<uint64_t> amountOf(const Pool& pool, cudaMemPoolAttr attribute) {
  switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold: return pool.releaseThreshold.load();
    case cudaMemPoolAttrReservedMemCurrent: return pool.reserved.current.load();
    case cudaMemPoolAttrReservedMemHigh: return pool.reserved.highest.load();
    case cudaMemPoolAttrUsedMemCurrent: return pool.used.current.load();
    case cudaMemPoolAttrUsedMemHigh: return pool.used.highest.load();
    default: return fail(cudaErrorInvalidValue, "{} is not a cudaMemPoolAttr", static_cast<int>(attribute));
  }
}

bool isPolicy(cudaMemPoolAttr attribute) {
  return attribute >= cudaMemPoolReuseFollowEventDependencies && attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

Status resetHighest(Gauge& gauge, const void* value) {
  TRY(notNull(value, "value"));
  if (*static_cast<const uint64_t*>(value) != 0)
    return fail(cudaErrorInvalidValue, "a high-water mark can only be set to 0");
  gauge.highest = gauge.current.load();
  return {};
}

}  // namespace

Result<Context*> contextAt(cudaMemLocation location) {
  if (location.type == cudaMemLocationTypeDevice) return Runtime::instance().context(location.id);
  return fail(cudaErrorInvalidValue, "the location's type is {}, and not cudaMemLocationTypeDevice",
              static_cast<int>(location.type));
}

Result<Context*> contextOfPool(const cudaMemPoolProps& properties) {
  if (properties.allocType != cudaMemAllocationTypePinned)
    return fail(cudaErrorInvalidValue, "the allocation type must be cudaMemAllocationTypePinned");
  TRY(checkFlags(properties.handleTypes, cudaMemHandleTypePosixFileDescriptor));
  return contextAt(properties.location);
}

Result<cudaMemPool_t> createPool(const cudaMemPoolProps& properties) {
  return Runtime::instance().pools.add(std::make_shared<Pool>(*TRY(contextOfPool(properties)), properties));
}

Status destroyPool(cudaMemPool_t pool) {
  Context& context = TRY(Runtime::instance().pools.find(pool))->context();
  if (pool == context.defaultPool) return fail(cudaErrorInvalidValue, "a device's default pool cannot be destroyed");
  cudaMemPool_t expected = pool;
  context.currentPool.compare_exchange_strong(expected, nullptr);
  TRY(Runtime::instance().pools.remove(pool));
  return {};
}

Status trimPool(cudaMemPool_t pool, size_t keptBytes) {
  const std::shared_ptr<Pool> found = TRY(Runtime::instance().pools.find(pool));
  found->trimTo(keptBytes);
  // The context lets go of what it has kept for finished work.
  return found->context().observe();
}

Result<int> deviceOfPools(cudaMemLocation location, int type) {
  if (type != cudaMemAllocationTypePinned)
    return fail(cudaErrorNotSupported, "allocation type {} has no pools; only pinned memory has", type);
  return TRY(contextAt(location))->ordinal();
}

Result<cudaMemPool_t> getDefaultPool(int device) {
  Context& context = *TRY(Runtime::instance().context(device));
  static std::mutex creating;
  const std::lock_guard lock(creating);
  if (context.defaultPool == nullptr) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device};
    context.defaultPool = Runtime::instance().pools.add(std::make_shared<Pool>(context, properties), {});
  }
  return context.defaultPool.load();
}

Result<cudaMemPool_t> getCurrentPool(int device) {
  cudaMemPool_t chosen = TRY(Runtime::instance().context(device))->currentPool;
  return chosen != nullptr ? chosen : getDefaultPool(device);
}

Status setCurrentPool(int device, cudaMemPool_t pool) {
  Context& context = TRY(Runtime::instance().pools.find(pool))->context();
  if (TRY(Runtime::instance().context(device)) != &context)
    return fail(cudaErrorInvalidValue, "the pool is on device {}, not {}", context.ordinal(), device);
  context.currentPool = pool;
  return {};
}

Status setPoolAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, const void* value) {
  const std::shared_ptr<Pool> found = TRY(Runtime::instance().pools.find(pool));
  TRY(notNull(value, "value"));
  if (attribute == cudaMemPoolAttrReservedMemHigh) return resetHighest(found->reserved, value);
  if (attribute == cudaMemPoolAttrUsedMemHigh) return resetHighest(found->used, value);
  if (isPolicy(attribute)) {
    found->reusePolicies[attribute - 1] = *static_cast<const int*>(value) != 0 ? 1 : 0;
  } else if (attribute == cudaMemPoolAttrReleaseThreshold) {
    found->releaseThreshold = *static_cast<const uint64_t*>(value);
  } else {
    return fail(cudaErrorInvalidValue, "attribute {} cannot be set", static_cast<int>(attribute));
  }
  return {};
}

Status readPoolAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  const std::shared_ptr<Pool> found = TRY(Runtime::instance().pools.find(pool));
  if (isPolicy(attribute)) return writeResult(static_cast<int*>(value), found->reusePolicies[attribute - 1].load());
  return writeResult(static_cast<uint64_t*>(value), TRY(amountOf(*found, attribute)));
}

Status setPoolAccess(cudaMemPool_t pool, const cudaMemAccessDesc* accesses, size_t count) {
  const std::shared_ptr<Pool> found = TRY(Runtime::instance().pools.find(pool));
  TRY(notNull(accesses, "accesses"));
  for (const auto& [location, flags] : std::span(accesses, count))
    TRY(found->setAccess(*TRY(contextAt(location)), flags));
  return {};
}

Result<cudaMemAccessFlags> getPoolAccess(cudaMemPool_t pool, const cudaMemLocation& location) {
  const std::shared_ptr<Pool> found = TRY(Runtime::instance().pools.find(pool));
  return found->access(*TRY(contextAt(location)));
}

Status readGraphMemoryAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  const Gauge& bytes = TRY(Runtime::instance().context(device))->graphBytes;
  if (static_cast<unsigned>(attribute) > cudaGraphMemAttrReservedMemHigh)
    return fail(cudaErrorInvalidValue, "{} is not a cudaGraphMemAttributeType", static_cast<int>(attribute));
  const bool isHighest = attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
  return writeResult(static_cast<uint64_t*>(value), (isHighest ? bytes.highest : bytes.current).load());
}

Status setGraphMemoryAttribute(int device, cudaGraphMemAttributeType attribute, const void* value) {
  if (attribute != cudaGraphMemAttrUsedMemHigh && attribute != cudaGraphMemAttrReservedMemHigh)
    return fail(cudaErrorInvalidValue, "attribute {} cannot be set", static_cast<int>(attribute));
  return resetHighest(TRY(Runtime::instance().context(device))->graphBytes, value);
}

Status trimGraphMemory(int device) { return TRY(Runtime::instance().context(device))->observe(); }

}  // namespace vernier::core
