// Registering and launching kernels.

#include <vernier/compiler_calls.h>

#include <array>

#include "runtime/api/boundary.h"
#include "runtime/core/launch.h"

using namespace vernier;
using namespace vernier::api;

namespace {

/// What clang wraps around the container.
struct FatBinaryWrapper {
  int32_t magic;
  int32_t version;
  const void* container;
};

struct PendingLaunch {
  core::LaunchConfiguration configuration;
  cudaStream_t stream = nullptr;
};

/// A kernel's arguments are evaluated after its configuration, and may launch kernels of their own. If one of them
/// throws, its entry is never taken, so this is a ring and not a stack that could fill up. It also needs no destructor.
thread_local std::array<PendingLaunch, 32> pendingLaunches;
thread_local size_t pendingCount = 0;

core::Programs::Program* programOf(void** handle) { return reinterpret_cast<core::Programs::Program*>(handle); }

}  // namespace

void** __cudaRegisterFatBinary(void* wrapper) {
  return reinterpret_cast<void**>(runtime().programs.add(static_cast<const FatBinaryWrapper*>(wrapper)->container));
}

/// Programs are loaded when they are first used, so nothing is left to do.
void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}

void __cudaUnregisterFatBinary(void** handle) { runtime().programs.remove(programOf(handle)); }

void __cudaRegisterFunction(void** handle, const void* stub, char*, const char* name, int, uint3*, uint3*, dim3*, dim3*,
                            int*) {
  runtime().programs.addSymbol(programOf(handle), stub, name);
}

void __cudaRegisterVar(void** handle, const void* shadow, char*, const char* name, int, size_t, int, int) {
  runtime().programs.addSymbol(programOf(handle), shadow, name);
}

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
  pendingLaunches[pendingCount++ % pendingLaunches.size()] = {{grid, block, sharedBytes}, stream};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes, cudaStream_t* stream) {
  // The caller launches whatever this returns, so with no configuration it gets one that is refused.
  const bool missing = pendingCount == 0;
  const PendingLaunch pending =
      missing ? PendingLaunch{{dim3(0), dim3(0)}} : pendingLaunches[--pendingCount % pendingLaunches.size()];
  *grid = pending.configuration.grid;
  *block = pending.configuration.block;
  *sharedBytes = pending.configuration.dynamicSharedBytes;
  *stream = pending.stream;
  return missing ? cudaErrorMissingConfiguration : cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                             cudaStream_t stream) {
  return apiCall(__func__, [&](Context& context) -> Status {
    const std::shared_ptr<core::Stream> on = TRY(runtime().stream(stream));
    if (&on->context() != &context)
      return fail(cudaErrorInvalidResourceHandle, "the stream is not on the current device");
    const std::shared_ptr<const core::LoadedKernel> loaded = TRY(runtime().programs.kernel(context, kernel));
    TRY(core::launchKernel(*on, *loaded, {grid, block, sharedBytes}, arguments));
    return Runtime::settings().launchBlocking ? on->synchronize() : Status();
  });
}

/// No device of ours can trade cache for shared memory. CUDA ignores the preference on such devices too.
cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference) {
  return apiCall(__func__, [&](Context& context) -> Status {
    TRY(runtime().programs.kernel(context, kernel));
    if (static_cast<unsigned>(preference) <= cudaFuncCachePreferEqual) return {};
    return fail(cudaErrorInvalidValue, static_cast<int>(preference), " is not a cudaFuncCache");
  });
}
