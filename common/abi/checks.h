// What code with compute-sanitizer's checks and the runtime agree on. Only the runtime's helper compiles such code, and
// only its cache keeps it, so this has no version.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace vernier::abi {

enum class CheckTool : uint8_t { Memcheck, Racecheck, Initcheck, Synccheck };
inline constexpr std::array<std::string_view, 4> kCheckToolNames{"memcheck", "racecheck", "initcheck", "synccheck"};

/// What the lanes are doing. Each has a value, and with some events an operand too.
enum class CheckEvent : uint8_t {
  // Before an access, whose address is the value. The operand is the length if the site has no `bytes`, or else what
  // is stored.
  Read,
  Write,
  Update,
  /// After malloc. The value is its result, and the operand the size.
  Allocate,
  /// Before free.
  Free,
  // Before a fence, or an atomic that releases.
  BlockFence,
  DeviceFence,
  /// After an atomic or volatile read whose result is used.
  Acquire,
  ReachBarrier,
  LeaveBarrier,
  // The value is the mask. On leaving, the operand has the lanes that took part.
  ReachWarpOperation,
  LeaveWarpOperation,
  /// They work in code that they may have come to by going round the meetings in `meetings`.
  Bypass,
};

/// For the last three, the value is an offset into the site's variable and not an address.
enum class CheckSpace : uint8_t { Generic, Shared, GlobalVariable, SharedVariable, LocalVariable };

inline constexpr uint64_t kAnyParameter = UINT64_MAX;

/// One place in the code. It may stand for several accesses of one line, `step` bytes apart.
struct CheckSite {
  /// Null where the program was built without -lineinfo.
  const char* file = nullptr;
  /// The symbol of the variable that is accessed, if that is known.
  const char* variable = nullptr;
  /// A bit for each basic block with a barrier or a warp operation that some threads may not reach.
  uint64_t meetings = 0;
  /// Not 0 for a store of a constant, and the same for equal constants.
  uint64_t constant = 0;
  /// Bit i is set if the kernel may write through word i of its parameters. It writes nothing else, but for variables.
  uint64_t writtenParameters = kAnyParameter;
  /// 0 for dynamic shared memory.
  uint64_t variableBytes = 0;
  uint32_t line = 0;
  uint32_t bytes = 0;
  uint32_t count = 1;
  uint32_t step = 0;
  uint32_t alignment = 1;
  /// Its entry in CheckServices::ranges.
  uint32_t slot = 0;
  CheckEvent event{};
  CheckSpace space{};
  /// Atomic or volatile. Two such accesses never race.
  bool isStrong = false;
  /// Whether the operand is what a write stores.
  bool tellsValue = false;

  /// From the first byte of a lane's accesses to the end of the last.
  constexpr uint64_t extent() const { return uint64_t{count - 1} * step + bytes; }
};

/// Lane i of a gang is the thread `firstThread + i`, counted through the whole block.
using CheckEntry = void(struct CheckServices* services, const CheckSite* site, uint32_t lanes, uint32_t firstThread,
                        uint64_t first, int64_t stride, const uint64_t* values, const uint64_t* operands);

/// An access that starts less than `room` bytes from `start` needs no call.
struct CheckedRange {
  uint64_t start = 0;
  uint64_t room = 0;
};

inline constexpr uint32_t kCheckSlots = 1024;

struct CheckServices {
  /// If `values` is null, lane i has the value `first + i * stride`. `operands` is null for an event without any.
  CheckEntry* check = nullptr;
  /// Where each site of memcheck last found valid memory.
  std::array<CheckedRange, kCheckSlots> ranges{};
};

}  // namespace vernier::abi
