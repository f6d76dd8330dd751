// From PTX to a container.
#pragma once

#include "common/container.h"
#include "compiler/nvcc/device_code.h"

namespace vernier::compiler {

/// Links images of PTX and of relocatable IR, and compiles them. The link is written to the job's `frontEndIr`.
Result<DeviceCode> linkAndCompile(const Container& inputs, const DeviceCodeJob& job);

}  // namespace vernier::compiler
