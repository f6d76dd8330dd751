// DMABUFs that the application describes itself.
#pragma once

#include "runtime/interop_interface.h"

namespace vernier::interop::dmabuf {

Shared shareFrame(const scaleDmabufDesc& description, const Request& request);

}  // namespace vernier::interop::dmabuf
