#pragma once

#include "runtime/device/virtual_space.h"

namespace vernier::device::host {

/// Its pages are files in memory.
VirtualSpace& virtualSpace();

}  // namespace vernier::device::host
