#pragma once

#include "runtime/device/device.h"

namespace vernier::sanitizer {

/// A queue that passes each command on to the CPU's own, between two host calls that check it. `stream` is for reports.
std::unique_ptr<device::Queue> checkedQueue(std::unique_ptr<device::Queue> queue, device::Device& device,
                                            uint64_t stream);

/// For the end of the process: waits for the work that is left, unless none of it finishes for several seconds.
void awaitCheckedWork();

}  // namespace vernier::sanitizer
