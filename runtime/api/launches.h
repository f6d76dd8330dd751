// The steps of a launch that both APIs share.
#pragma once

#include "runtime/api/boundary.h"

namespace vernier::api {

/// A kernel's arguments come as a pointer to each, or packed in the buffer that a list of CU_LAUNCH_PARAM values names.
struct Arguments {
  void** pointers;
  void** extra = nullptr;
};

Status launch(Context& context, const void* kernel, const core::LaunchConfiguration& configuration, Arguments arguments,
              cudaStream_t stream);
Status launch(Context& context, const void* kernel, const cudaLaunchConfig_t& configuration, Arguments arguments);

}  // namespace vernier::api
