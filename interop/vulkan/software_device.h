#pragma once

#include "runtime/interop_interface.h"

namespace vernier::interop::vulkan {

std::optional<cudaUUID_t> findSoftwareUuid();

}  // namespace vernier::interop::vulkan
