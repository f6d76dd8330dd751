// How much stack a thread of a kernel gets, on either path.
#pragma once

#include <cstddef>

namespace vernier::device::host {

/// For what the compiler does not count: spilled registers, the C library, and the device's own services.
inline constexpr size_t kSpareStackBytes = size_t{64} << 10;
/// A frame on x86-64 is larger than the same function's on a GPU.
inline constexpr size_t kRecursionFactor = 64;

}  // namespace vernier::device::host
