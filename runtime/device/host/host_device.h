// The CPU as a CUDA device.
#pragma once

#include <memory>

#include "common/settings.h"
#include "runtime/device/device.h"

namespace vernier::device::host {

std::unique_ptr<Device> createDevice(const Settings& settings);

}  // namespace vernier::device::host
