// Tells the host's coherent memory from the rest, by the list that follows the hidden arguments.

#include "compiler/devicelib/amdgpu/channel.h"
#include "compiler/devicelib/amdgpu/hidden_arguments.h"

using Bounds = uint64_t __attribute__((ext_vector_type(2)));

namespace {

[[gnu::always_inline]] inline const auto* hostRanges() {
  return (const __attribute__((address_space(4))) vernier::abi::HostRange*)(hiddenArguments() + 1);
}

}  // namespace

/// The start and the end of addresses that are not the host's, near the first lane's guess. The search is all scalar.
EXPORT __attribute__((always_inline)) Bounds __vernier_gap_around(uint64_t guess) {
  guess = uint64_t{static_cast<uint32_t>(__builtin_amdgcn_readfirstlane(guess >> 32))} << 32 |
          static_cast<uint32_t>(__builtin_amdgcn_readfirstlane(guess));
  uint64_t start = 0;
  uint64_t end = UINT64_MAX;
  for (uint32_t first = 0, last = hiddenArguments()->hostRangeCount; first < last;) {
    const uint32_t middle = (first + last) / 2;
    if (guess < hostRanges()[middle].start) {
      end = hostRanges()[middle].start;
      last = middle;
    } else {
      start = hostRanges()[middle].end;
      first = middle + 1;
    }
  }
  return Bounds{start, end};
}

/// The thread goes on, since ending it here would cost every kernel with an atomic registers.
EXPORT __attribute__((always_inline)) void __vernier_report_if_lost(uint64_t address) {
  uint32_t left = hiddenArguments()->unreachableRangeCount;
  if (__builtin_expect(left == 0, 1)) return;
  bool isLost = false;
  while (left-- != 0) {
    const uint64_t start = hostRanges()[left].start;
    const uint64_t end = hostRanges()[left].end;
    isLost |= address >= start && address < end;
  }
  if (!isLost) return;
  __atomic_store_n(&channelPrefix()->lostAtomicTag, static_cast<uint32_t>(hiddenArguments()->tag), __ATOMIC_RELAXED);
  __atomic_thread_fence(__ATOMIC_RELEASE);
}
