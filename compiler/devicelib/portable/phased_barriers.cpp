// PTX's mbarrier objects. One word holds the phase, the count that each phase expects, and the count still pending.

#include "compiler/devicelib/primitives.h"

namespace {

using Barrier = __attribute__((address_space(3))) uint64_t;

constexpr int kExpectedShift = 32;
constexpr int kPhaseShift = 63;
constexpr uint64_t kCountBits = (1U << 20) - 1;

uint32_t phaseOf(uint64_t state) { return state >> kPhaseShift; }

}  // namespace

EXPORT void __vernier_mbarrier_init(Barrier* barrier, uint32_t count) {
  *barrier = uint64_t{count} << kExpectedShift | count;
}

/// Returns the state before the arrival. The last to arrive starts the next phase.
EXPORT uint64_t __vernier_mbarrier_arrive(Barrier* barrier, uint32_t count, uint32_t dropped) {
  blockFence();
  const uint64_t before = __atomic_fetch_sub(barrier, uint64_t{dropped} << kExpectedShift | count, __ATOMIC_RELAXED);
  if ((before & kCountBits) == count) {
    const uint64_t expected = (before >> kExpectedShift & kCountBits) - dropped;
    __atomic_fetch_add(barrier, uint64_t{1} << kPhaseShift | expected, __ATOMIC_RELAXED);
  }
  return before;
}

EXPORT uint32_t __vernier_mbarrier_test_parity(Barrier* barrier, uint32_t parity) {
  const uint64_t state = __atomic_load_n(barrier, __ATOMIC_RELAXED);
  blockFence();
  return phaseOf(state) != (parity & 1) ? 1 : 0;
}

EXPORT uint32_t __vernier_mbarrier_test(Barrier* barrier, uint64_t state) {
  return __vernier_mbarrier_test_parity(barrier, phaseOf(state));
}

EXPORT uint32_t __vernier_mbarrier_pending(uint64_t state) { return state & kCountBits; }
