// GL buffers, by the mapped and staged routes.
#pragma once

#include "runtime/interop_interface.h"

namespace vernier::interop::gl {

Result<std::unique_ptr<SharedObject>> shareBuffer(unsigned buffer, Request request);

}  // namespace vernier::interop::gl
