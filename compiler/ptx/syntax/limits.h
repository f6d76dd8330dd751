// What PTX text may ask for. docs/ptx.md lists the same.
#pragma once

#include <cstdint>

#include "common/abi/ptx_container.h"

namespace vernier::compiler::ptx {

/// As 10 * major + minor.
inline constexpr unsigned kOldestVersion = 14;
inline constexpr unsigned kNewestVersion = kNewestPtxVersion;

inline constexpr uint64_t kMostTextBytes = kMostPtxBytes;
/// Statements, operands, modifiers and declared names all count.
inline constexpr uint64_t kMostSyntaxItems = uint64_t{1} << 23;
/// Of scopes, of expressions, and of an array's dimensions.
inline constexpr unsigned kDeepestNesting = 64;
/// The N of `.reg %r<N>`.
inline constexpr uint64_t kMostNumberedNames = uint64_t{1} << 22;
inline constexpr uint64_t kMostParameters = 8192;
/// Of one variable, and of all of a module's together.
inline constexpr uint64_t kMostGlobalBytes = uint64_t{1} << 30;
inline constexpr uint64_t kLargestAlignment = 4096;

}  // namespace vernier::compiler::ptx
