#include "runtime/core/launch.h"

#include <algorithm>
#include <cstring>

#include "common/log.h"
#include "runtime/core/graph.h"
#include "runtime/core/occupancy.h"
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

Status checkResources(const cudaDeviceProp& limits, const LoadedKernel& loaded, const Dimensions& block,
                      size_t dynamicSharedBytes) {
  const KernelInfo& kernel = loaded.info;
  const uint32_t threads = block[0] * block[1] * block[2];
  if (threads > static_cast<uint32_t>(limits.maxThreadsPerBlock)) {
    return fail(cudaErrorInvalidConfiguration, "the block has ", threads, " threads; the limit is ",
                limits.maxThreadsPerBlock);
  }
  if (threads > kernel.maxBlockThreads) {
    return fail(cudaErrorInvalidValue, "the block has ", threads, " threads; the __launch_bounds__ of ",
                device::demangled(kernel.name), " allow ", kernel.maxBlockThreads);
  }
  const size_t available = loaded.mostDynamicSharedBytes;
  if (dynamicSharedBytes > available) {
    return fail(cudaErrorInvalidValue, dynamicSharedBytes, " bytes of dynamic shared memory were asked for; ",
                device::demangled(kernel.name), " can have ", available, ", until cudaFuncSetAttribute raises that");
  }
  return {};
}

Dimensions dimensionsOf(dim3 sizes) { return {sizes.x, sizes.y, sizes.z}; }

}  // namespace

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

Status checkLaunch(const Context& context, const LoadedKernel& kernel, const LaunchConfiguration& configuration) {
  const cudaDeviceProp& limits = context.device().properties();
  const Dimensions grid = dimensionsOf(configuration.grid);
  const Dimensions block = dimensionsOf(configuration.block);
  TRY(checkDimensions("gridDim", grid, limits.maxGridSize));
  TRY(checkDimensions("blockDim", block, limits.maxThreadsDim));
  TRY(checkResources(limits, kernel, block, configuration.dynamicSharedBytes));
  if (!configuration.attributes.isCooperative()) return {};
  const uint64_t blocks = uint64_t{grid[0]} * grid[1] * grid[2];
  const uint64_t most =
      residentBlocks(limits, kernel, block[0] * block[1] * block[2], configuration.dynamicSharedBytes);
  if (blocks <= most) return {};
  return fail(cudaErrorCooperativeLaunchTooLarge, "the grid has ", blocks, " blocks, and ", most,
              " can be resident at once");
}

Status launchPacked(Stream& stream, const LoadedKernel& kernel, const LaunchConfiguration& configuration,
                    std::span<const char> parameters) {
  Context& context = stream.context();
  if (isLogged(LogTopic::Device))
    trace(LogTopic::Device, "launching ", device::demangled(kernel.info.name), " on device ", context.ordinal());
  device::Launch launch{kernel.code,
                        dimensionsOf(configuration.grid),
                        dimensionsOf(configuration.block),
                        static_cast<uint32_t>(configuration.dynamicSharedBytes),
                        context.stackBytes,
                        parameters,
                        configuration.attributes.isCooperative()};
  if (!launch.isCooperative) {
    TRY(stream.submit(std::move(launch)));
    return {};
  }
  const std::lock_guard lock(graphTables().mutex);
  TRY(stream.waitFor(context.lastCooperativeLaunch));
  context.lastCooperativeLaunch = TRY(stream.submit(std::move(launch)));
  return {};
}

}  // namespace vernier::core
