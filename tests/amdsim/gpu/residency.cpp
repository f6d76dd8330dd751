#include "tests/amdsim/gpu/residency.h"

#include <algorithm>

#include "common/arithmetic.h"

namespace vernier::amdsim {
namespace {

size_t wavesPerSimd(const GpuModel& model, const DispatchSetup& setup) {
  const ComputeUnit& unit = model.unit;
  const unsigned passes = model.generation() >= 10 ? setup.lanes / 32 : 1;
  const size_t waves =
      std::min<size_t>(kScratchSlotsPerUnit / unit.simds,
                       unit.registersPerSimd / roundUp(setup.vectorRegisters(model) * passes, unit.registerGranule));
  if (model.generation() >= 10) return waves;
  constexpr size_t kScalarsPerSimd = 800;
  constexpr size_t kForTrapHandler = 16;
  const size_t scalars = roundUp(((setup.kernel.resources1 >> 6 & 15) + 1) * 8, 16);
  return std::min(waves, kScalarsPerSimd / (scalars + kForTrapHandler));
}

}  // namespace

size_t mostResidentGroups(const GpuModel& model, const DispatchSetup& setup, unsigned wavesPerGroup) {
  constexpr unsigned kPairModeBit = 29;
  constexpr size_t kBarriersPerUnit = 16;
  // From gfx10 on, two compute units can pool what they have.
  const size_t pooled = model.generation() >= 10 && (setup.kernel.resources1 >> kPairModeBit & 1) != 0 ? 2 : 1;
  size_t each = pooled * model.unit.simds * wavesPerSimd(model, setup) / wavesPerGroup;
  if (wavesPerGroup > 1) each = std::min(each, pooled * kBarriersPerUnit);
  if (const uint32_t bytes = setup.packet.group_segment_size; bytes != 0)
    each = std::min<size_t>(each, pooled * kLdsBytes / roundUp(bytes, model.unit.ldsGranule));
  if (each == 0) stopRun("a work-group needs more registers than a compute unit has");

  const size_t groups = each * (model.unitsThatOneDispatchFills() / pooled);
  if (setup.packet.private_segment_size == 0) return groups;
  // Each engine has an equal share of the slots.
  const size_t withScratch = setup.scratchWaves / model.shaderEngines / wavesPerGroup * model.shaderEngines;
  if (withScratch == 0) stopRun("the queue's scratch has too few slots for one work-group");
  return std::min(groups, withScratch);
}

}  // namespace vernier::amdsim
