// What compiled kernels and the runtime agree on, on every device. Users keep compiled kernels, so an existing layout
// or value here changes only together with kKernelAbiVersion. Device code includes this file: keep it freestanding.
#pragma once

#include <stdint.h>  // NOLINT(modernize-deprecated-headers): freestanding targets have no <cstdint>

namespace vernier::abi {

inline constexpr uint32_t kKernelAbiVersion = 2;

inline constexpr uint32_t kWarpSize = 32;
inline constexpr uint32_t kMaxBlockThreads = 1024;
inline constexpr uint32_t kMaxStaticSharedBytes = 48 * 1024;
inline constexpr uint32_t kMaxConstantBytes = 64 * 1024;
inline constexpr uint32_t kMaxLocalBytes = 512 * 1024;
inline constexpr uint32_t kMaxParameterBytes = 32764;

enum class Fault : uint8_t { None, Assert, Trap, SurfaceBounds, BadSurface, StackOverflow, Deadlock, PartOfTiledTexel };

/// A fault is reported as one word, so that one compare-and-swap lets the first fault win.
constexpr uint64_t packFault(Fault fault, uint32_t blockX, uint32_t blockY, uint32_t blockZ) {
  return static_cast<uint64_t>(fault) << 48 | uint64_t{blockZ & 0xffff} << 32 | uint64_t{blockY & 0xffff} << 16 |
         (blockX & 0xffff);
}

enum class ImageForm : uint8_t { Pitch = 1, HardwareDescriptor = 2 };

/// A surface handle is the device address of one of these.
struct ImageDescriptor {
  ImageForm form;
  uint8_t texelBytes;
  uint32_t rowBytes;
  uint32_t height;
  uint32_t pitch;
  char* base;
  /// For ImageForm::HardwareDescriptor, which code of version 1 refuses.
  uint32_t hardware[8];
  /// Since version 2. Layers and faces are slices too.
  uint32_t depth;
  uint64_t slicePitch;
};

// These two have the values of CUDA's enumerations.
enum class AddressMode : uint8_t { Wrap, Clamp, Mirror, Border };
enum class ChannelKind : uint8_t { Signed, Unsigned, Float };

/// A texture handle is the device address of one of these. An ImageDescriptor for each level follows it.
struct alignas(ImageDescriptor) TextureDescriptor {
  AddressMode addressModes[3];
  ChannelKind kind;
  uint8_t channels;
  uint8_t channelBytes;
  bool isNormalised;
  bool isLinear;
  bool blendsLevels;
  /// Whether integers are read as floats of at most 1.
  bool readsUnit;
  bool isSrgb;
  uint32_t levels;
  float levelBias;
  float lowestLevel;
  float highestLevel;
  uint32_t border[4];
};

/// Where an AMD kernel leaves its fault and its printed records. The records follow this header in memory.
struct DeviceChannel {
  uint64_t fault;
  uint64_t printedBytes;
  uint64_t printCapacity;
};

/// The word before a channel gets the tag of the launch that faulted. Code from older compilers leaves it 0.
inline constexpr uint32_t kChannelPrefixBytes = 8;

/// What follows an AMD kernel's parameters: the start of the hidden arguments of code object version 5.
struct HiddenArguments {
  uint32_t blockCount[3];
  uint16_t blockSize[3];
  uint16_t remainder[3];
  /// Reserved in AMD's layout. Any number by which the runtime knows the kernel.
  uint64_t tag;
  uint64_t reserved;
  /// A dispatch counts work-items in 32 bits, so a wide grid runs in parts. Here x is the part's first block.
  uint64_t gridOffset[3];
  uint16_t dimensions;
  uint16_t unused[27];
  uint32_t dynamicSharedBytes;
};

/// The variable of an AMD code object that the loader points at a DeviceChannel.
inline constexpr const char* kDeviceChannelSymbol = "__vernier_channel";

}  // namespace vernier::abi
