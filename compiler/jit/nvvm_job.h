#pragma once

#include "common/abi/container.h"
#include "compiler/nvcc/device_code.h"

namespace vernier::compiler {

/// libnvvm's job, from an NvvmRequest to an NvvmReply. What is wrong with the program is in the reply.
Result<std::string> compileNvvm(const Container& request, const DeviceCodeJob& job);

}  // namespace vernier::compiler
