#include "runtime/core/launch.h"

#include <algorithm>
#include <cstring>

#include "runtime/device/faults.h"

namespace vernier::core {
namespace {

using device::Dimensions;

Status checkDimensions(const char* what, const Dimensions& sizes, std::span<const int, 3> limits) {
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    if (sizes[axis] == 0 || sizes[axis] > static_cast<uint32_t>(limits[axis])) {
      return fail(cudaErrorInvalidConfiguration, what, ".", "xyz"[axis], " is ", sizes[axis], "; it must be from 1 to ",
                  limits[axis]);
    }
  }
  return {};
}

Status checkResources(const cudaDeviceProp& limits, const KernelInfo& kernel, const Dimensions& block,
                      size_t dynamicSharedBytes) {
  const uint32_t threads = block[0] * block[1] * block[2];
  if (threads > static_cast<uint32_t>(limits.maxThreadsPerBlock)) {
    return fail(cudaErrorInvalidConfiguration, "the block has ", threads, " threads; the limit is ",
                limits.maxThreadsPerBlock);
  }
  if (threads > kernel.maxBlockThreads) {
    return fail(cudaErrorInvalidValue, "the block has ", threads, " threads; the __launch_bounds__ of ",
                device::demangled(kernel.name), " allow ", kernel.maxBlockThreads);
  }
  const size_t available = limits.sharedMemPerBlock - kernel.staticSharedBytes;
  if (dynamicSharedBytes > available) {
    return fail(cudaErrorInvalidValue, dynamicSharedBytes, " bytes of dynamic shared memory were asked for; ",
                device::demangled(kernel.name), " can have ", available);
  }
  return {};
}

Result<std::span<char>> packParameters(const KernelInfo& kernel, void** arguments, std::span<char> room) {
  const size_t bytes = kernel.parameterBytes();
  if (bytes > room.size())
    return fail(cudaErrorInvalidKernelImage, device::demangled(kernel.name), " has ", bytes, " bytes of parameters");
  const std::span<char> packed = room.first(bytes);
  std::ranges::fill(packed, 0);
  for (size_t index = 0; index < kernel.parameters.size(); ++index) {
    if (arguments == nullptr || arguments[index] == nullptr) {
      return fail(cudaErrorInvalidValue, "the pointer to argument ", index, " of ", device::demangled(kernel.name),
                  " is null");
    }
    std::memcpy(packed.data() + kernel.parameters[index].offset, arguments[index], kernel.parameters[index].bytes);
  }
  return packed;
}

}  // namespace

Status launchKernel(Stream& stream, const LoadedKernel& kernel, const LaunchConfiguration& configuration,
                    void** arguments) {
  const cudaDeviceProp& limits = stream.context().device().properties();
  const Dimensions grid{configuration.grid.x, configuration.grid.y, configuration.grid.z};
  const Dimensions block{configuration.block.x, configuration.block.y, configuration.block.z};
  TRY(checkDimensions("gridDim", grid, limits.maxGridSize));
  TRY(checkDimensions("blockDim", block, limits.maxThreadsDim));
  TRY(checkResources(limits, kernel.info, block, configuration.dynamicSharedBytes));
  std::array<char, abi::kMaxParameterBytes> room;
  const std::span<char> parameters = TRY(packParameters(kernel.info, arguments, room));
  TRY(stream.submit(device::Launch{kernel.code, grid, block, static_cast<uint32_t>(configuration.dynamicSharedBytes),
                                   stream.context().stackBytes, parameters}));
  return {};
}

}  // namespace vernier::core
