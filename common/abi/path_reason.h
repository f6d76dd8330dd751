#pragma once

namespace vernier::abi {

/// Machine code exports a kernel's name after this prefix if that kernel always takes the general path. The symbol is a
/// string that continues "because ".
inline constexpr const char* kPathReasonPrefix = "vernier.because.";

}  // namespace vernier::abi
