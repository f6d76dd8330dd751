// Hints about managed memory.
#pragma once

#include "runtime/core/contexts/context.h"

namespace vernier::core {

// In these, `device` may be cudaCpuDeviceId.
Status prefetchToDevice(Context& context, const void* pointer, size_t bytes, int device, cudaStream_t stream);
Status adviseForDevice(Context& context, const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device);

Status prefetchToLocation(Context& context, const void* pointer, size_t bytes, cudaMemLocation location, unsigned flags,
                          cudaStream_t stream);
Status adviseForLocation(Context& context, const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                         cudaMemLocation location);

struct Ranges {
  void* const* pointers;
  const size_t* sizes;
  size_t count;
};

/// Each location is for the ranges from its place in `starts` up to the next one's.
struct Destinations {
  const cudaMemLocation* list;
  const size_t* starts;
  size_t count;
};

Status prefetchBatch(Context& context, Ranges ranges, Destinations destinations, unsigned long long flags,
                     cudaStream_t stream);

/// Writes what holds for the whole range into `data`, as one int or a list of them.
Status readRangeAttribute(void* data, size_t dataBytes, cudaMemRangeAttribute attribute, const void* pointer,
                          size_t bytes);
Status readRangeAttributes(void** data, const size_t* dataBytes, const cudaMemRangeAttribute* attributes, size_t count,
                           const void* pointer, size_t bytes);

/// Attaching only narrows who may use the memory, and everyone can, so this checks its arguments and no more.
Status attachMemory(Context& context, cudaStream_t stream, void* pointer, size_t bytes, unsigned flags);

}  // namespace vernier::core
