// The products that can be simulated.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace vernier::amdsim {

/// What the waves of a work-group have to find room in.
struct ComputeUnit {
  unsigned simds;
  unsigned wavesPerSimd;
  /// For each lane of a wave of the native size.
  unsigned registersPerSimd;
  unsigned registerGranule;
  unsigned ldsGranule;
};

inline constexpr ComputeUnit kVegaUnit{4, 10, 256, 4, 512};
inline constexpr ComputeUnit kCdnaUnit{4, 8, 512, 8, 512};
inline constexpr ComputeUnit kRdna2Unit{2, 16, 1024, 16, 1024};
inline constexpr ComputeUnit kRdna3Unit{2, 16, 1536, 24, 1024};

inline constexpr uint32_t kLdsBytes = 64 * 1024;
/// Also the most waves that gfx9 starts on one, though Vega's SIMDs would hold more.
inline constexpr unsigned kScratchSlotsPerUnit = 32;

struct GpuModel {
  std::string_view name;
  uint32_t targetVersion;
  uint32_t pciDevice;
  uint32_t family;
  ComputeUnit unit;
  unsigned computeUnits;
  /// On all dies together.
  unsigned shaderEngines;
  /// The hardware's slots for the compute queues of all processes.
  unsigned computeQueues;
  unsigned dies = 1;
  /// An APU, whose VRAM is a part of system memory.
  bool isIntegrated = false;
  /// Whether the interpreter knows its instructions. The others are there to be turned down.
  bool executes = true;

  unsigned generation() const { return targetVersion / 10000; }
  bool hasAccumulators() const { return name == "gfx90a" || name == "gfx942"; }
  /// Whether a wave starts with the address of its scratch memory, and need not work it out.
  bool hasArchitectedScratch() const { return name == "gfx942" || generation() >= 11; }
  bool needsRocr6() const { return name == "gfx942" || generation() >= 11; }
  /// Whether the driver of Linux 6.12 gives a queue the global wave sync that marks it as cooperative.
  bool hasGlobalWaveSync() const { return generation() < 12; }
  /// gfx90a deals groups to its engines in turn, and waits at the first that is full, though others have more units.
  unsigned unitsThatOneDispatchFills() const { return name == "gfx90a" ? computeUnits - shaderEngines : computeUnits; }
};

inline constexpr std::array<GpuModel, 7> kModels{{
    {"gfx90c", 90012, 0x15e7, 142, kVegaUnit, 8, 1, 24, 1, true},           // Ryzen 7 5825U
    {"gfx90a", 90010, 0x740f, 141, kCdnaUnit, 104, 8, 24},                  // Instinct MI210
    {"gfx942", 90402, 0x74a1, 141, kCdnaUnit, 304, 32, 24, 8},              // Instinct MI300X
    {"gfx1030", 100300, 0x73bf, 143, kRdna2Unit, 80, 4, 8},                 // Radeon RX 6900 XT
    {"gfx1100", 110000, 0x744c, 145, kRdna3Unit, 96, 6, 8},                 // Radeon RX 7900 XTX
    {"gfx1201", 120001, 0x7550, 152, kRdna3Unit, 64, 4, 4},                 // Radeon RX 9070 XT
    {"gfx803", 80003, 0x67df, 130, kVegaUnit, 36, 4, 24, 1, false, false},  // Radeon RX 580
}};

/// Null for an unknown name.
const GpuModel* findModel(std::string_view name);

}  // namespace vernier::amdsim
