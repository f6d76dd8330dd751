// Checks of single arguments that several libraries make. Each message starts with the parameter's name.
#pragma once

#include <cstdint>

#include "libraries/support/failures.h"

namespace vernier {

inline Status checkSize(const char* name, int64_t size) {
  if (size >= 0) return {};
  return fail(Failure::InvalidValue, "{} is {}, and cannot be negative", name, size);
}

/// An array with no elements may be null.
inline Status checkPointer(const char* name, const void* pointer, bool isNeeded = true) {
  if (pointer != nullptr || !isNeeded) return {};
  return fail(Failure::InvalidValue, "{} is null", name);
}

}  // namespace vernier
