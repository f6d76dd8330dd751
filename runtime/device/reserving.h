#pragma once

#include <cstddef>

#include "common/result.h"

namespace vernier::device {

/// Addresses with no access, to be freed by munmap. `alignment` is a power of two, and at least a page.
Result<char*> reserveAddresses(size_t bytes, size_t alignment, char* wish = nullptr);
/// Makes a part of such a range as it was at first.
Status reserveAgain(char* start, size_t bytes);

}  // namespace vernier::device
