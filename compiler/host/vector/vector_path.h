// Decides whether a kernel can run with its threads on SIMD lanes, and in which layouts.
#pragma once

#include <map>
#include <span>
#include <string>

#include "common/settings.h"
#include "compiler/host/kernel/kernel_code.h"

namespace vernier::compiler {

/// For threads that cannot tell their warps: one AVX-512 register for each value. On AVX2, two hide latency and still
/// leave registers to spare.
inline constexpr unsigned kLanes = 16;

/// The pass `build-vector-paths`.
/// Expects: inlined and simplified thread entries, with source positions.
/// Leaves: each thread as it was, with a function for each allowed variant of its gangs, and a report on it. Where
/// lockstep meets an obstacle, the variant is one of the general path. A kernel with no variants runs as fibers.
void buildVectorPaths(std::span<HostKernelCode> kernels, HostPathChoice allowed,
                      std::map<std::string, std::string>& reports);

}  // namespace vernier::compiler
