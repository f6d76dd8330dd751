#include "runtime/device/amd/streams/dispatch.h"

#include <algorithm>
#include <cstring>
#include <new>

#include "common/arithmetic.h"

namespace vernier::device::amd {
namespace {

constexpr uint16_t kDimensions = 3;
/// The most that every generation can give a lane.
constexpr size_t kMostPrivateBytes = 131056;
static_assert(kMostStackBytes + abi::kCallReserveBytes < kMostPrivateBytes);
/// A call saves far more registers here than on the GPUs that programs choose cudaLimitStackSize for.
constexpr size_t kStackFactor = 4;

uint32_t blocksPerDispatch(const Launch& launch) { return UINT32_MAX / launch.block[0]; }

uint32_t privateBytesFor(const AmdKernel& kernel, size_t stackBytes) {
  if (!kernel.hasDynamicStack || kernel.privateBytes >= kMostPrivateBytes) return kernel.privateBytes;
  return std::min(roundUp(kernel.privateBytes + kStackFactor * stackBytes + abi::kCallReserveBytes, 16),
                  kMostPrivateBytes);
}

const AmdKernel& variantFor(const Gpu& gpu, const Launch& launch) {
  const auto& kernel = static_cast<const AmdKernel&>(*launch.kernel);
  return kernel.general && !gpu.images.canServe(kernel.imageDemands, launch.parameters) ? *kernel.general : kernel;
}

}  // namespace

uint32_t dispatchCount(const Launch& launch) {
  return launch.grid[0] <= UINT32_MAX / abi::kMaxBlockThreads
             ? 1
             : divideRoundingUp(launch.grid[0], blocksPerDispatch(launch));
}

Status prepareDispatch(Gpu& gpu, const Launch& launch, uint32_t part, Work& work) {
  const AmdKernel& kernel = variantFor(gpu, launch);
  const auto [width, height, depth] = launch.block;
  const uint32_t firstBlock = part * blocksPerDispatch(launch);

  const size_t hiddenOffset = roundUp(launch.parameters.size(), alignof(abi::HiddenArguments));
  const auto hostRanges = kernel.hasAtomics ? gpu.platform.system.coherentRanges.list() : nullptr;
  const size_t usedBytes =
      hiddenOffset + sizeof(abi::HiddenArguments) + (hostRanges ? std::span(*hostRanges).size_bytes() : 0);
  Result<KernargPool::Block> block = gpu.arguments.take(std::max<size_t>(kernel.argumentBytes, usedBytes + 1));
  if (!block.ok()) return block.error();
  work.resources.arguments = block.take();
  work.resources.code = launch.kernel;
  // The next cooperative launch waits for it, in whatever stream.
  work.isAwaited = launch.isCooperative;
  if (launch.stopwatch) [[unlikely]] {
    work.isAwaited = true;
    work.timing.stopwatch = launch.stopwatch;
  }
  char* arguments = work.resources.arguments.get();
  if (!launch.parameters.empty()) std::memcpy(arguments, launch.parameters.data(), launch.parameters.size());

  auto& hidden = *new (arguments + hiddenOffset) abi::HiddenArguments{};
  std::ranges::copy(launch.grid, hidden.blockCount);
  std::ranges::copy(launch.block, hidden.blockSize);
  hidden.tag = kernel.tag;
  hidden.isCooperative = launch.isCooperative ? 1 : 0;
  hidden.gridOffset[0] = firstBlock;
  std::memcpy(hidden.gridId, &launch.gridId, sizeof hidden.gridId);
  hidden.dimensions = kDimensions;
  hidden.dynamicSharedBytes = launch.dynamicSharedBytes;
  // The optimiser may have removed a recursion, and left its check.
  hidden.privateBytes = kernel.hasDynamicStack ? privateBytesFor(kernel, launch.stackBytes) : UINT32_MAX;
  hidden.cyclesPerTick = gpu.tick.cycles;
  hidden.nanosecondsPerTick = gpu.tick.nanoseconds;
  if (hostRanges) {
    std::ranges::copy(*hostRanges, reinterpret_cast<abi::HostRange*>(&hidden + 1));
    hidden.hostRangeCount = hostRanges->size();
    hidden.unreachableRangeCount = gpu.hasBusAtomics ? 0 : hostRanges->size();
  }
  gpu.arguments.finishWriting(arguments + usedBytes);

  work.isCooperative = launch.isCooperative;
  hsa_kernel_dispatch_packet_t& packet = work.packet.dispatch;
  packet.header = HSA_PACKET_TYPE_KERNEL_DISPATCH;
  packet.setup = kDimensions;
  packet.workgroup_size_x = width;
  packet.workgroup_size_y = height;
  packet.workgroup_size_z = depth;
  packet.grid_size_x = std::min(launch.grid[0] - firstBlock, blocksPerDispatch(launch)) * width;
  packet.grid_size_y = launch.grid[1] * height;
  packet.grid_size_z = launch.grid[2] * depth;
  packet.private_segment_size = privateBytesFor(kernel, launch.stackBytes);
  // Only a kernel that never uses the dynamic part can ask for too much: code of ABI 3 has its local arrays in LDS.
  packet.group_segment_size =
      std::clamp(kernel.ldsBytes + launch.dynamicSharedBytes, abi::kLeastLdsBytes, kernel.mostLdsBytes);
  packet.kernel_object = kernel.object;
  packet.kernarg_address = arguments;
  return {};
}

Result<Work> prepareDispatch(Gpu& gpu, const Launch& launch) {
  Work work;
  TRY(prepareDispatch(gpu, launch, 0, work));
  return work;
}

}  // namespace vernier::device::amd
