#pragma once

#include <memory>
#include <vector>

#include "common/settings.h"
#include "runtime/device/device.h"

namespace vernier::device {

/// The devices that a program sees, at least one. Warns if the CPU stands in for a GPU without having been asked for.
Result<std::vector<std::unique_ptr<Device>>> discoverDevices(const Settings& settings);

}  // namespace vernier::device
