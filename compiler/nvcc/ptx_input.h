// From PTX to a container.
#pragma once

#include "common/abi/container.h"
#include "compiler/nvcc/device_code.h"
#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Uses up the module. It is written to the job's `frontEndIr` only if that is kept or read again.
Result<DeviceCode> compileLinked(Module& linked, const DeviceCodeJob& job);

/// Links images of PTX and of relocatable IR, and hands the module to `compile`, whose errors get their source lines.
Result<DeviceCode> linkAndCompile(const Container& inputs, const DeviceCodeJob& job,
                                  function_ref<decltype(compileLinked)> compile = compileLinked);

}  // namespace vernier::compiler
