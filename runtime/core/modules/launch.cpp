#include "runtime/core/modules/launch.h"

#include <algorithm>
#include <cstring>

#include "common/log.h"
#include "runtime/core/images/reference.h"
#include "runtime/core/modules/family.h"
#include "runtime/core/modules/grid.h"
#include "runtime/core/modules/nvidia_builds.h"
#include "runtime/core/modules/occupancy.h"
#include "runtime/core/streams/capture_state.h"
#include "runtime/device/symbols.h"

namespace vernier::core {
namespace {

using device::Dimensions;

bool fits(uint32_t size, int limit) { return size - 1 < static_cast<uint32_t>(limit); }

bool fits(const Dimensions& sizes, std::span<const int, 3> limits) {
  return fits(sizes[0], limits[0]) && fits(sizes[1], limits[1]) && fits(sizes[2], limits[2]);
}

[[gnu::cold]] Error misfit(const char* what, Dimensions sizes, std::span<const int, 3> limits) {
  size_t axis = 0;
  while (fits(sizes[axis], limits[axis])) ++axis;
  return fail(cudaErrorInvalidConfiguration, "{}.{} is {}; it must be from 1 to {}", what, "xyz"[axis], sizes[axis],
              limits[axis]);
}

[[gnu::cold, gnu::noinline]] Error nullArgument(const KernelInfo& kernel, size_t index) {
  return fail(cudaErrorInvalidValue, "the pointer to argument {} of {} is null", index, device::demangled(kernel.name));
}

[[gnu::cold, gnu::noinline]] Error tooManyBytes(const KernelInfo& kernel) {
  return fail(cudaErrorInvalidKernelImage, "{} has {} bytes of parameters", device::demangled(kernel.name),
              kernel.parameterBytes());
}

[[gnu::cold, gnu::noinline]] Error cannotUnpack(const KernelInfo& kernel) {
  return fail(cudaErrorNotSupported,
              "the program has made a block-compressed or 10-bit texture, and {} was built before Vernier could read "
              "those; build it again",
              device::demangled(kernel.name));
}

[[gnu::cold, gnu::noinline]] Error refused(const KernelInfo& kernel) {
  return reportedOnce(fail(cudaErrorInvalidPtx, "{} needs what Vernier does not have:\n{}",
                           device::demangled(kernel.name), kernel.refusal));
}

std::string describe(const Dimensions& sizes) { return formatted("{} by {} by {}", sizes[0], sizes[1], sizes[2]); }

Status checkResources(const cudaDeviceProp& limits, const LoadedKernel& loaded, const Dimensions& block,
                      size_t dynamicSharedBytes) {
  const KernelInfo& kernel = loaded.info;
  const uint32_t threads = block[0] * block[1] * block[2];
  if (threads > static_cast<uint32_t>(limits.maxThreadsPerBlock)) {
    return fail(cudaErrorInvalidConfiguration, "the block has {} threads; the limit is {}", threads,
                limits.maxThreadsPerBlock);
  }
  if (threads > kernel.maxBlockThreads) {
    return fail(cudaErrorInvalidValue, "the block has {} threads; the __launch_bounds__ of {} allow {}", threads,
                device::demangled(kernel.name), kernel.maxBlockThreads);
  }
  if (const Dimensions& required = kernel.requiredBlock; required[0] != 0 && block != required) {
    return fail(cudaErrorInvalidValue, "the block is {}; the .reqntid of {} is {}", describe(block),
                device::demangled(kernel.name), describe(required));
  }
  const size_t available = loaded.mostDynamicSharedBytes;
  if (dynamicSharedBytes > available) {
    return fail(
        cudaErrorInvalidValue,
        "{} bytes of dynamic shared memory were asked for; {} can have {}, until cudaFuncSetAttribute raises that",
        dynamicSharedBytes, device::demangled(kernel.name), available);
  }
  return {};
}

Dimensions dimensionsOf(dim3 sizes) { return {sizes.x, sizes.y, sizes.z}; }

[[gnu::noinline]] Status checkResidence(const cudaDeviceProp& limits, const LoadedKernel& kernel,
                                        const LaunchConfiguration& configuration) {
  const Dimensions grid = dimensionsOf(configuration.grid);
  const Dimensions block = dimensionsOf(configuration.block);
  const uint64_t blocks = uint64_t{grid[0]} * grid[1] * grid[2];
  const uint64_t most =
      residentBlocks(limits, kernel, block[0] * block[1] * block[2], configuration.dynamicSharedBytes);
  if (blocks <= most) return {};
  return fail(cudaErrorCooperativeLaunchTooLarge, "the grid has {} blocks, and {} can be resident at once", blocks,
              most);
}

}  // namespace

[[gnu::noinline]] Result<device::Point> submitCooperative(Stream& stream, device::Command&& command) {
  // The conditional node that this stream works for has taken its turn already.
  if (stream.isInternal()) return stream.submit(std::move(command));
  const auto lock = lockGraphs();
  device::Point& previous = stream.context().primary().lastCooperativeLaunch;
  TRY(stream.waitFor(previous));
  return previous = TRY(stream.submit(std::move(command)));
}

Result<std::span<char>> packParameters(const KernelInfo& kernel, void** arguments, std::span<char> room) {
  size_t end = 0;
  void** argument = arguments;
  for (const auto [offset, size] : kernel.parameters) {
    if (argument == nullptr || *argument == nullptr) return nullArgument(kernel, argument - arguments);
    const void* value = *argument++;
    if (size_t{offset} + size > room.size()) return tooManyBytes(kernel);
    if (offset > end) std::memset(room.data() + end, 0, offset - end);
    end = std::max(end, size_t{offset} + size);
    // With a constant size a copy is two instructions, and no call.
    if (size == 4) {
      std::memcpy(room.data() + offset, value, 4);
    } else if (size == 8) {
      std::memcpy(room.data() + offset, value, 8);
    } else {
      std::memcpy(room.data() + offset, value, size);
    }
  }
  return room.first(end);
}

Status checkLaunch(const Context& context, const LoadedKernel& kernel, const LaunchConfiguration& configuration) {
  const cudaDeviceProp& limits = context.device().properties();
  const Dimensions grid = dimensionsOf(configuration.grid);
  const Dimensions block = dimensionsOf(configuration.block);
  if (!kernel.info.refusal.empty()) return refused(kernel.info);
  if (!fits(grid, limits.maxGridSize)) return misfit("gridDim", grid, limits.maxGridSize);
  if (!fits(block, limits.maxThreadsDim)) return misfit("blockDim", block, limits.maxThreadsDim);
  if (!kernel.unpacksTexels && hasMadePackedTexture) return cannotUnpack(kernel.info);
  TRY(checkResources(limits, kernel, block, configuration.dynamicSharedBytes));
  return configuration.attributes.isCooperative() ? checkResidence(limits, kernel, configuration) : Status();
}

void appendWord(std::vector<char>& parameters, uint64_t word) {
  parameters.resize(roundUp(parameters.size(), sizeof word) + sizeof word);
  std::memcpy(parameters.data() + parameters.size() - sizeof word, &word, sizeof word);
}

[[gnu::always_inline]] Status submitGrid(Stream& stream, const LoadedKernel& kernel,
                                         const LaunchConfiguration& configuration, std::span<const char> parameters) {
  Context& context = stream.context();
  if (isLogged(LogTopic::Device))
    trace(LogTopic::Device, "launching {} on device {}", device::demangled(kernel.info.name), context.ordinal());
  const bool isCooperative = configuration.attributes.isCooperative();
  device::Command launch(std::in_place_type<device::Launch>, kernel.code, dimensionsOf(configuration.grid),
                         dimensionsOf(configuration.block), static_cast<uint32_t>(configuration.dynamicSharedBytes),
                         context.stackBytes.load(), parameters, isCooperative, ++context.launchCount);
  const Result<device::Point> submitted =
      isCooperative ? submitCooperative(stream, std::move(launch)) : stream.submit(std::move(launch));
  return submitted.ok() ? Status() : submitted.error();
}

namespace {

[[gnu::noinline]] Status submitWithAddedParameters(Stream& stream, const LoadedKernel& kernel,
                                                   const LaunchConfiguration& configuration,
                                                   std::span<const char> given) {
  std::vector<char> parameters(given.begin(), given.end());
  // Held until the launch is submitted, since another thread may bind something else.
  std::vector<std::shared_ptr<const ImageObject>> objects;
  for (const std::shared_ptr<ImageReference>& reference : kernel.references) {
    const std::shared_ptr<const ImageObject>& object = objects.emplace_back(TRY(reference->object(stream.context())));
    appendWord(parameters, object ? object->handle() : 0);
  }
  return kernel.info.usesLaunchRoom != 0 ? submitParent(stream, kernel, configuration, parameters)
                                         : submitGrid(stream, kernel, configuration, parameters);
}

}  // namespace

Status launchPacked(Stream& stream, const LoadedKernel& kernel, const LaunchConfiguration& configuration,
                    std::span<const char> parameters) {
  return kernel.references.empty() && kernel.info.usesLaunchRoom == 0
             ? submitGrid(stream, kernel, configuration, parameters)
             : submitWithAddedParameters(stream, kernel, configuration, parameters);
}

}  // namespace vernier::core
