#pragma once

#include "runtime/core/context.h"
#include "runtime/core/programs.h"

namespace vernier::core {

struct LaunchConfiguration {
  dim3 grid;
  dim3 block;
  size_t dynamicSharedBytes = 0;
};

/// Checks the configuration, copies the arguments, and queues the kernel.
Status launchKernel(Stream& stream, const LoadedKernel& kernel, const LaunchConfiguration& configuration,
                    void** arguments);

}  // namespace vernier::core
