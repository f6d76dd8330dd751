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
    Staging staging{memory.get(), TRY(importer.pin({memory.get(), bytes}))};
    // A pair's second goes first.
    staging.storage.owner =
        std::make_shared<std::pair<std::shared_ptr<char>, std::shared_ptr<const void>>>(memory, staging.storage.owner);
    return staging;
  }

  /// For the CPU.
  char* data = nullptr;
  Storage storage;
};

}  // namespace vernier::interop
