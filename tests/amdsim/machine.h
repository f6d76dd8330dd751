// The machine that is simulated. The launcher chooses it, and hands it to the preloaded driver in the environment.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace vernier::amdsim {

struct GpuModel {
  std::string_view name;
  uint32_t targetVersion;
  uint32_t pciDevice;
  uint32_t family;
  /// Whether the interpreter knows its instructions. The others are there to be turned down.
  bool executes;

  unsigned generation() const { return targetVersion / 10000; }
  bool hasAccumulators() const { return name == "gfx90a" || name == "gfx942"; }
  /// Whether a wave starts with the address of its scratch memory, and need not work it out.
  bool hasArchitectedScratch() const { return name == "gfx942" || generation() >= 11; }
  bool needsRocr6() const { return name == "gfx942" || generation() >= 11; }
};

inline constexpr std::array<GpuModel, 7> kModels{{
    {"gfx90c", 90012, 0x15e7, 142, true},
    {"gfx90a", 90010, 0x740f, 141, true},
    {"gfx942", 90402, 0x74a1, 141, true},
    {"gfx1030", 100300, 0x73bf, 143, true},
    {"gfx1100", 110000, 0x744c, 145, true},
    {"gfx1201", 120001, 0x7550, 152, true},
    {"gfx803", 80003, 0x67df, 130, false},
}};

/// Null for an unknown name.
const GpuModel* findModel(std::string_view name);

inline constexpr unsigned kComputeUnits = 4;
inline constexpr unsigned kWavesPerComputeUnit = 32;
inline constexpr uint32_t kLdsBytes = 64 * 1024;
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
