// From a launch to its packets.
#pragma once

#include "runtime/device/amd/sequence.h"

namespace vernier::device::amd {

/// A packet counts work-items in 32 bits, so a wide grid takes several.
uint32_t dispatchCount(const Launch& launch);
Result<Work> prepareDispatch(Gpu& gpu, const Launch& launch, uint32_t part = 0);

}  // namespace vernier::device::amd
