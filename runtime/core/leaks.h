// What the application has made and not destroyed.
#pragma once

#include "runtime/core/runtime.h"

namespace vernier::core {

/// Prints each allocation and array, and their sum, to stderr. Returns how many there are.
size_t reportLiveMemory(Runtime& runtime);

}  // namespace vernier::core
