#include "runtime/calls/driver_functions.h"

#include <cuda_runtime_api.h>

#include <algorithm>

#include "runtime/core/operations/checks.h"
#include "runtime/core/runtime.h"

namespace vernier::calls {

Result<FoundFunction> findDriverFunction(const char* name, int version, uint64_t flags) {
  TRY(core::notNull(name, "name"));
  if (version > CUDART_VERSION && version != kNewestCallerVersion)
    return fail(cudaErrorInvalidValue, "version {} was asked for, and this is {}", version, CUDART_VERSION);
  if (flags > cudaEnablePerThreadDefaultStream)
    return fail(cudaErrorInvalidValue, "flags {} name no default stream", flags);

  const bool isPerThread =
      flags == cudaEnableDefault ? core::Runtime::defaultStreamIsPerThread : flags == cudaEnablePerThreadDefaultStream;
  const auto nameOf = [](const DriverFunction& function) { return std::string_view(function.name); };
  FoundFunction found{cudaDriverEntryPointSymbolNotFound, nullptr};
  for (const DriverFunction& each : std::ranges::equal_range(driverFunctions(), std::string_view(name), {}, nameOf)) {
    if (each.since > std::max(version, 0)) break;
    const auto function = isPerThread ? each.withPerThreadStream : each.withLegacyStream;
    found = {cudaDriverEntryPointSuccess, reinterpret_cast<void*>(function)};
  }
  return found;
}

}  // namespace vernier::calls
