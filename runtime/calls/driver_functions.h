// Finds the functions of the driver API by name, for cuGetProcAddress and cudaGetDriverEntryPoint.
#pragma once

#include <driver_types.h>

#include <cstdint>
#include <span>

#include "common/result.h"

namespace vernier::calls {

/// The newest CUDA whose programs find their calls here.
inline constexpr int kNewestCallerVersion = 13000;

struct DriverFunction {
  const char* name;
  /// The first version of CUDA in which the name means this function.
  int since;
  void (*withLegacyStream)();
  void (*withPerThreadStream)();
};

/// Generated. They are sorted by name, and the versions of one name from the earliest to the latest.
std::span<const DriverFunction> driverFunctions();

struct FoundFunction {
  cudaDriverEntryPointQueryResult outcome;
  void* function;
};

/// An unknown name is no failure.
Result<FoundFunction> findDriverFunction(const char* name, int version, uint64_t flags);

}  // namespace vernier::calls
