// The operations that the portable IR leaves to a back end. lower/primitives.h lists the same names for the compiler.
#pragma once

#include "common/kernel_abi.h"

#define EXPORT extern "C"

/// `dimension` is a constant: 0, 1 or 2.
EXPORT uint32_t __vernier_thread_index(uint32_t dimension);
EXPORT uint32_t __vernier_block_index(uint32_t dimension);
EXPORT uint32_t __vernier_block_size(uint32_t dimension);
EXPORT uint32_t __vernier_grid_size(uint32_t dimension);
EXPORT uint32_t __vernier_lane_index();
EXPORT uint32_t __vernier_is_cooperative();
EXPORT uint32_t __vernier_dynamic_shared_bytes();
EXPORT uint32_t __vernier_is_shared(const void* pointer);

/// Waits for every thread of the block that has not exited. It orders no memory: fences around it do.
EXPORT void __vernier_barrier();
/// These two wait for every lane in `mask` that has not exited.
EXPORT uint32_t __vernier_shuffle(uint32_t mask, uint32_t value, uint32_t sourceLane);
EXPORT uint32_t __vernier_ballot(uint32_t mask, uint32_t vote);
EXPORT uint32_t __vernier_active_mask();

EXPORT int32_t __vernier_print(const char* format, const char* arguments);
EXPORT void __vernier_assertion_failed(const char* expression, const char* file, uint32_t line, const char* function,
                                       uint32_t threadX, uint32_t threadY, uint32_t threadZ);
/// Makes the launch fail. `fault` is an abi::Fault, with its site from abi::kFaultSiteShift on.
EXPORT __attribute__((nomerge)) void __vernier_fault(uint32_t fault);
/// Ends the thread, after a fault.
EXPORT __attribute__((noreturn)) void __vernier_exit();

EXPORT uint64_t __vernier_clock();
EXPORT uint64_t __vernier_nanoseconds();
EXPORT void __vernier_sleep(uint32_t nanoseconds);

[[noreturn, gnu::always_inline]] inline void failThread(vernier::abi::Fault fault, uint32_t site = 0) {
  __vernier_fault(static_cast<uint32_t>(fault) | site << vernier::abi::kFaultSiteShift);
  __vernier_exit();
}

/// Only for libraries that are built for NVPTX. Lowering makes it a fence instruction, whose scope C++ cannot express
/// on that target.
EXPORT void blockFence() __asm("llvm.nvvm.membar.cta");
