// What the command processor gathers before a dispatch, and the registers that it gives each wave.
#pragma once

#include <hsa/hsa.h>

#include "tests/amdsim/gpu/gpu.h"
#include "tests/amdsim/isa/wave.h"

namespace vernier::amdsim {

using Triple = std::array<uint32_t, 3>;

struct KernelDescriptor {
  std::array<uint32_t, 4> segmentSizes;
  int64_t entryOffset;
  std::array<uint32_t, 5> reserved;
  uint32_t resources3;
  uint32_t resources1;
  uint32_t resources2;
  uint16_t properties;
  std::array<uint16_t, 3> rest;
};

struct DispatchSetup {
  hsa_kernel_dispatch_packet_t packet;
  uint64_t index;
  uint64_t packetAddress;
  uint64_t queueAddress;
  KernelDescriptor kernel;
  unsigned lanes;

  std::array<uint32_t, 4> scratchDescriptor;
  uint64_t scratchBase;
  uint32_t scratchBytesPerWave;
  /// On the whole GPU.
  uint32_t scratchWaves;

  Triple groupSize() const { return {packet.workgroup_size_x, packet.workgroup_size_y, packet.workgroup_size_z}; }
  Triple gridSize() const { return {packet.grid_size_x, packet.grid_size_y, packet.grid_size_z}; }
  unsigned vectorRegisters(const GpuModel& model) const {
    return ((kernel.resources1 & 0x3f) + 1) * (model.hasAccumulators() || lanes == 32 ? 8 : 4);
  }
  bool lacksScratch() const { return uint64_t{packet.private_segment_size} * lanes > scratchBytesPerWave; }
};

/// Throws QueueError at a packet that hardware refuses.
DispatchSetup readDispatch(Gpu& gpu, const hsa_kernel_dispatch_packet_t& packet, uint64_t index, uint64_t packetAddress,
                           uint64_t queueAddress);

struct WavePlace {
  Triple groupId;
  /// Smaller than the packet's at the edge of a grid that the group size does not divide.
  Triple groupSize;
  unsigned firstItem;
  unsigned scratchSlot;
};

/// Sets the registers that the kernel's descriptor asks for, and poisons all others.
void startWave(Wave& wave, const DispatchSetup& setup, const WavePlace& place);

}  // namespace vernier::amdsim
