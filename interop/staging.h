#pragma once

#include <cstdlib>
#include <memory>

#include "common/arithmetic.h"
#include "runtime/interop_interface.h"

namespace vernier::interop {

/// The CPU memory of the staged route.
using Staging = std::unique_ptr<char, void (*)(void*)>;

inline Result<Staging> allocateStaging(size_t bytes) {
  constexpr size_t kAlignment = 256;
  Staging staging(static_cast<char*>(std::aligned_alloc(kAlignment, roundUp(bytes, kAlignment))), std::free);
  if (!staging) return fail(cudaErrorMemoryAllocation, "no memory for a staging copy of ", bytes, " bytes");
  return staging;
}

}  // namespace vernier::interop
