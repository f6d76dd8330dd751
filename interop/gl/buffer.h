// GL buffers, by the dmabuf, mapped and staged routes.
#pragma once

#include "runtime/interop_interface.h"

namespace vernier::interop::gl {

Shared shareBuffer(unsigned buffer, const Request& request);

}  // namespace vernier::interop::gl
