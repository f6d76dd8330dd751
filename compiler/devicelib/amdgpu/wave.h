#pragma once

#include "compiler/devicelib/primitives.h"

/// Defined by the back end for each target.
extern "C" __attribute__((address_space(4))) const uint32_t __vernier_wave_size;

/// The builtin for this needs a target feature, and this library is built once for all targets.
EXPORT uint64_t waveBallot(bool vote) __asm("llvm.amdgcn.ballot.i64");
