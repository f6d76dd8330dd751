#pragma once

#include "common/settings.h"
#include "runtime/device/device.h"

namespace vernier::device::amd {

/// Loads ROCr, on a machine that has the driver, and starts nothing.
void preload();

/// Every usable GPU, in the driver's order. With none, the error says why and what would help.
Result<std::vector<std::unique_ptr<Device>>> discoverGpus(const Settings& settings);

}  // namespace vernier::device::amd
