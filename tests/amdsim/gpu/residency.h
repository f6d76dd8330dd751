#pragma once

#include "tests/amdsim/gpu/dispatch_setup.h"

namespace vernier::amdsim {

/// How many groups of a dispatch the GPU's registers, LDS and scratch slots hold at once.
size_t mostResidentGroups(const GpuModel& model, const DispatchSetup& setup, unsigned wavesPerGroup);

}  // namespace vernier::amdsim
