// Memory pools, and the amounts of memory that graphs hold.
#pragma once

#include "runtime/core/contexts/context.h"

namespace vernier::core {

/// The primary context of the device at the location.
Result<Context*> contextAt(cudaMemLocation location);
/// The same for the location of a pool, once its other properties have been checked.
Result<Context*> contextOfPool(const cudaMemPoolProps& properties);

Result<cudaMemPool_t> createPool(const cudaMemPoolProps& properties);
Status destroyPool(cudaMemPool_t pool);
Status trimPool(cudaMemPool_t pool, size_t keptBytes);

/// The device whose pools serve this location and cudaMemAllocationType.
Result<int> deviceOfPools(cudaMemLocation location, int type);
Result<cudaMemPool_t> getDefaultPool(int device);
Result<cudaMemPool_t> getCurrentPool(int device);
Status setCurrentPool(int device, cudaMemPool_t pool);

/// `value` points to an int for a policy of reuse, and to a uint64_t for an amount.
Status setPoolAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, const void* value);
Status readPoolAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value);

Status setPoolAccess(cudaMemPool_t pool, const cudaMemAccessDesc* accesses, size_t count);
Result<cudaMemAccessFlags> getPoolAccess(cudaMemPool_t pool, const cudaMemLocation& location);

/// `value` points to a uint64_t. A graph's memory is reserved for exactly as long as it is used.
Status readGraphMemoryAttribute(int device, cudaGraphMemAttributeType attribute, void* value);
Status setGraphMemoryAttribute(int device, cudaGraphMemAttributeType attribute, const void* value);
Status trimGraphMemory(int device);

}  // namespace vernier::core
