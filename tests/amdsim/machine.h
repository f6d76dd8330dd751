// The machine that is simulated. The launcher chooses it, and hands it to the preloaded driver in the environment.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tests/amdsim/gpu_model.h"

namespace vernier::amdsim {

inline constexpr uint64_t kVramBytes = uint64_t{2} << 30;
inline constexpr uint64_t kLdsAperture = uint64_t{1} << 48;
inline constexpr uint64_t kScratchAperture = uint64_t{2} << 48;
inline constexpr uint32_t kFirstGpuId = 4660;
/// Far from the numbers of real render nodes, which Mesa may open in the same process.
inline constexpr unsigned kFirstRenderMinor = 250;

/// What undefined memory and registers hold: a NaN at 32 and 64 bits, and no valid address.
inline constexpr uint32_t kPoison = 0x7ffdead1;

/// What can be wrong with the hardware, for tests of what reports that.
enum class Defect : uint8_t { None, WrongCopy, StuckCopy };

struct Machine {
  const GpuModel* model = nullptr;
  unsigned gpus = 1;
  /// Whether the CPU and other GPUs can reach VRAM.
  bool largeBar = false;
  /// NUMA nodes.
  unsigned cpus = 1;
  bool hasPcieAtomics = true;
  /// Whether the driver was built with shared virtual memory.
  bool hasSvm = true;
  /// Whether the run ends with a report of the bytes that crossed the bus.
  bool countingBytes = false;
  /// Whether the user may open the driver.
  bool permitted = true;
  /// Whether each dispatch reports how many instructions it executed.
  bool counting = false;
  /// Whether each packet reports its fences and its signal.
  bool listingPackets = false;
  /// Whether the machine shows /dev/dxg in place of /dev/kfd.
  bool isWsl = false;
  Defect defect = Defect::None;
  /// Stands for the driver's part of sysfs.
  std::string topology;

  void putInEnvironment() const;
  static std::optional<Machine> fromEnvironment();
};

}  // namespace vernier::amdsim
