#pragma once

#include <cstdlib>

#include "common/arithmetic.h"
#include "runtime/interop_interface.h"

namespace vernier::interop {

/// The CPU memory of the staged route.
struct Staging {
  static Result<Staging> allocate(size_t bytes, const Importer& importer) {
    constexpr size_t kAlignment = 256;
    const std::shared_ptr<char> memory(static_cast<char*>(std::aligned_alloc(kAlignment, roundUp(bytes, kAlignment))),
                                       std::free);
    if (!memory) return fail(cudaErrorMemoryAllocation, "no memory for a staging copy of ", bytes, " bytes");
    return Staging{memory.get(), TRY(importer.pinAndKeep({memory.get(), bytes}, memory))};
  }

  /// For the CPU.
  char* data = nullptr;
  Storage storage;
};

}  // namespace vernier::interop
