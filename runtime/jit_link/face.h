// How a call of nvJitLink ends.
#pragma once

#include <nvJitLink.h>

#include "runtime/calls/library_calls.h"

namespace vernier::jit_link {

inline nvJitLinkResult leaveCall(const observers::Call& call, const Status& status) {
  return calls::leaveLibraryCall<nvJitLinkResult>(
      call, status, {NVJITLINK_ERROR_NULL_INPUT, NVJITLINK_ERROR_INTERNAL, NVJITLINK_ERROR_INTERNAL});
}

}  // namespace vernier::jit_link
