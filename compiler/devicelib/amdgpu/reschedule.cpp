// The scheduler of a per-lane state machine. All lanes of a wave call it together, exited ones too.

#include "compiler/devicelib/amdgpu/reschedule.h"

#include "compiler/devicelib/primitives.h"

using vernier::progress::Wait;

/// Whether any lane of the wave votes, in either of its warps.
EXPORT uint32_t __vernier_wave_any(uint32_t vote);

namespace {

uint32_t lanesWhere(bool vote) { return __vernier_ballot(~0U, vote ? 1 : 0); }
bool anyInWave(bool vote) { return __vernier_wave_any(vote ? 1 : 0) != 0; }

/// The lanes of this warp that are stopped at the same warp operation as this one, with the same mask.
uint32_t partners(bool atWarpOperation, uint32_t wait, uint32_t mask) {
  uint32_t found = 0;
  for (uint32_t unmatched = lanesWhere(atWarpOperation); anyInWave(unmatched != 0);) {
    const auto leader = static_cast<uint32_t>(__builtin_ctzg(unmatched, 0));
    const uint32_t leaderWait = __vernier_shuffle(~0U, wait, leader);
    const uint32_t leaderMask = __vernier_shuffle(~0U, mask, leader);
    const bool alike = wait == leaderWait && mask == leaderMask;
    const uint32_t group = lanesWhere(alike);
    found = alike ? group : found;
    unmatched &= ~group;
  }
  return found;
}

}  // namespace

EXPORT uint64_t __vernier_reschedule(uint32_t waitCode, uint32_t mask, uint32_t value, uint32_t sourceLane) {
  const auto wait = static_cast<Wait>(waitCode);
  const bool atWarpOperation = wait == Wait::Shuffle || wait == Wait::Ballot;
  const uint32_t living = lanesWhere(wait != Wait::Exited);
  const uint32_t arrived = partners(atWarpOperation, waitCode, mask);
  const uint32_t shuffled = __vernier_shuffle(~0U, value, sourceLane);
  const uint32_t votes = lanesWhere(value != 0) & arrived & mask;

  bool mayContinue = wait == Wait::Nothing || (atWarpOperation && (mask & living & ~arrived) == 0);
  if (!anyInWave(wait != Wait::Barrier && wait != Wait::Exited)) {
    if (!anyInWave(wait == Wait::Barrier)) return vernier::progress::kWaveHasExited;
    // The fences around each lane's own barrier ran at different times; these cover the whole wave.
    blockFence();
    __vernier_barrier();
    blockFence();
    mayContinue = wait == Wait::Barrier;
  }
  return (wait == Wait::Shuffle ? shuffled : votes) | (mayContinue ? vernier::progress::kMayContinue : 0);
}
