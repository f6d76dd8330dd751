// How a call of libnvvm ends.
#pragma once

#include <nvvm.h>

#include "runtime/calls/library_calls.h"

namespace vernier::nvvm {

inline nvvmResult leaveCall(const observers::Call& call, const Status& status) {
  return calls::leaveLibraryCall<nvvmResult>(
      call, status, {NVVM_ERROR_INVALID_INPUT, NVVM_ERROR_OUT_OF_MEMORY, NVVM_ERROR_COMPILATION});
}

}  // namespace vernier::nvvm
