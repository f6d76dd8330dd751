// What kernels compiled for the CPU and the host device agree on. Versioned by abi::kKernelAbiVersion.
#pragma once

#include <array>
#include <cstdint>

#include "common/abi/kernel_abi.h"

namespace vernier::abi {

/// A host module is a shared object that exports a HostKernel for each kernel, and each variable, under these prefixes.
inline constexpr const char* kHostKernelPrefix = "vernier.kernel.";
inline constexpr const char* kHostVariablePrefix = "vernier.variable.";

/// Vector code may read this far outside a block's shared memory, in lanes whose values it then ignores.
inline constexpr uint32_t kSharedPaddingBytes = 4096;
/// Shared memory and gang frames start at a multiple of this.
inline constexpr uint32_t kHostMemoryAlignment = 4096;

struct BlockContext;
struct CheckServices;

/// Calls from a kernel into the host device. Vector code uses only the first three.
struct HostServices {
  int32_t (*print)(const BlockContext*, const char* format, const char* arguments);
  void (*assertionFailed)(const BlockContext*, const char* expression, const char* file, uint32_t line,
                          const char* function, uint32_t threadX, uint32_t threadY, uint32_t threadZ);
  void (*fault)(const BlockContext*, uint32_t fault);
  void (*exitThread)(const BlockContext*);
  void (*barrier)(const BlockContext*);
  uint32_t (*shuffle)(const BlockContext*, uint32_t mask, uint32_t value, uint32_t sourceLane);
  uint32_t (*ballot)(const BlockContext*, uint32_t mask, uint32_t vote);
  /// `site` tells the calls apart in code that sets no BlockContext::place.
  uint32_t (*activeMask)(const BlockContext*, uint32_t site);
  /// How code before version 4 waits in a loop.
  void (*yield)(const BlockContext*);
};

struct BlockContext {
  std::array<uint32_t, 3> blockIndex;
  std::array<uint32_t, 3> blockSize;
  std::array<uint32_t, 3> gridSize;
  /// These two describe the running thread, on the general path only.
  std::array<uint32_t, 3> threadIndex;
  uint32_t laneIndex;
  /// The offset of dynamic shared memory from `shared`.
  uint32_t dynamicSharedOffset;
  /// Below 2 GiB, so that a shared address fits 32 bits.
  char* shared;
  /// The lowest stack address at which a function may still be entered.
  char* stackLimit;
  HostServices services;
  uint32_t isCooperative;
  uint32_t dynamicSharedBytes;
  uint64_t (*nanoseconds)(const BlockContext*);

  /// The rest since version 4. On the general path, a thread stores its place before each call that may stop it: the
  /// height of its stack frame in the upper half, and the call's rank in its function in the lower. Of a warp's lanes,
  /// those at the lowest place run first.
  uint64_t place;
  /// Whether threads are to call `step`.
  uint32_t inLockstep;
  /// Lets the other lanes of the warp catch up.
  void (*step)(const BlockContext*);
  /// Gives the other warps of the block a turn.
  void (*pause)(const BlockContext*);
  /// Ends a round of a loop that may wait. `patience` is an abi::Patience, and `entered` has the lanes that began the
  /// loop together.
  void (*wait)(const BlockContext*, uint32_t patience, uint32_t entered);
  /// The same for a gang, which ends if this returns 0.
  uint32_t (*keepWaiting)(const BlockContext*);
  /// The memory that holds the local variables of all the block's threads.
  char* stacks;
  uint64_t stacksBytes;
  /// The launch's number in its context.
  uint64_t gridId;
  /// For a variant that joins blocks: the threads in a row of all the blocks that it is to run.
  uint32_t rowThreads;
  /// Such a variant keeps here where in the row its gang starts, so that a fault can be traced to its block.
  uint32_t gangStart;
  /// For gangs that make calls: how much stack the frames of one thread may count as using.
  uint64_t threadStackBytes;
  /// For code with the checks of common/abi/checks.h.
  CheckServices* checks;
  /// For the general path on SIMD lanes: takes these lanes out of the running gang, at the stop that its frame names.
  void (*park)(const BlockContext*, void* frame, uint32_t lanes);
};

using ThreadEntry = void(const BlockContext* context, const void* parameters);
/// Runs a whole block. `frames` has room for HostVariant::frameBytes for each gang.
using BlockEntry = void(const BlockContext* context, const void* parameters, void* frames);

/// How the threads of a block are dealt to gangs, the groups that share one set of SIMD registers.
enum class GangLayout : uint8_t {
  /// Each row of the block is cut into gangs, and the last of a row may be partly empty. Fits any block.
  Rows,
  /// Like Rows, for blocks whose width is a multiple of the gang's.
  WholeRows,
  /// Gangs are consecutive threads, across rows. Fits any block.
  Linear,
  /// Since version 4. Like Rows, for joined blocks of one thread each.
  SingleThreads,
};

/// The x86-64 levels 3 and 4. A runtime passes over a variant whose level it does not know.
enum class HostIsa : uint8_t { Avx2 = 1, Avx512 = 2 };

/// A variant that joins blocks runs several neighbours in one call, as if they were one wide block. If that is along y
/// or z, its context has x exchanged with that axis, in the block and in the grid.
enum class JoinedAxis : uint8_t { None, X, Y, Z };

constexpr unsigned laneAxisOf(JoinedAxis joined) {
  return joined == JoinedAxis::None ? 0 : static_cast<unsigned>(joined) - 1;
}

struct HostVariant {
  BlockEntry* entry;
  uint32_t frameBytes;
  uint8_t lanes;
  GangLayout layout;
  HostIsa isa;
  /// Since version 4. Earlier code has a zero here.
  JoinedAxis joined;
};

/// Two pointer parameters, by their offsets. Should they be closer than `reach` bytes, lanes may pass values through
/// them.
struct HostOverlap {
  uint32_t first = 0;
  uint32_t second = 0;
  uint32_t reach = 0;
  /// 0 if with equal pointers each lane keeps to its own elements.
  uint32_t mattersIfEqual = 0;
};

struct HostKernel {
  /// The scalar form of the general path: runs one thread, on any x86-64 CPU.
  ThreadEntry* thread;
  /// The vector path, best first. The device takes the first that fits the CPU and the block.
  const HostVariant* variants;
  uint32_t variantCount;
  uint32_t dynamicSharedOffset;
  /// An upper bound on the local variables of one thread, recursion aside.
  uint32_t stackBytes;
  /// Whether a thread may wait for one in another block, so that blocks must not be run in batches.
  bool maySpin;
  /// The rest since version 4. Whether the general path must keep the lanes of a warp together.
  bool needsLockstep;
  /// Whether the vector path calls functions. It then needs a stack with a limit, and `exitThread` ends the block.
  /// Earlier code has a zero here.
  bool gangsMakeCalls;
  uint32_t overlapCount;
  const HostOverlap* overlaps;
  /// Unless it is 0, only blocks of this width can be joined. A variant runs any others one at a time.
  uint32_t joinedWidth;
  /// So many variants follow those of the vector path. They are the general path on SIMD lanes, and their entries are
  /// those of common/abi/host_gangs.h.
  uint32_t generalVariantCount;
};

}  // namespace vernier::abi
