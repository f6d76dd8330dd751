#include <scale.h>

#include "runtime/api/boundary.h"

using namespace vernier;
using namespace vernier::api;

namespace {

struct ErrorText {
  const char* name;
  const char* description;
};

ErrorText textOf(cudaError_t error) {
  switch (error) {
#define __VERNIER_ERROR(NAME, VALUE, TEXT) \
  case NAME: return {#NAME, TEXT};
#include <vernier/error_codes.def>
#undef __VERNIER_ERROR
  }
  return {"unrecognized error code", "unrecognized error code"};
}

Status stickyError() { return runtime().started() ? runtime().currentContext().stickyError() : Status(); }

}  // namespace

const char* api::driverErrorName(int code) {
  switch (code) {
#define __VERNIER_RESULT(NAME, VALUE) \
  case VALUE: return #NAME;
#include <vernier/driver/results.def>
#undef __VERNIER_RESULT
    default: return nullptr;
  }
}

const char* cudaGetErrorName(cudaError_t error) { return textOf(error).name; }

const char* cudaGetErrorString(cudaError_t error) { return textOf(error).description; }

cudaError_t scalePeekAtLastError(const char** message) {
  Failure& failure = lastFailure();
  cudaError_t code = failure.code;
  if (const Status sticky = code == cudaSuccess ? stickyError() : Status(); !sticky.ok()) {
    failure.set("an earlier launch", sticky.error());
    code = failure.code;
    // Another thread may reset the device.
    failure.clear();
  }
  if (message != nullptr) *message = code != cudaSuccess ? failure.message.data() : "";
  return code;
}

cudaError_t cudaPeekAtLastError() {
  if (lastFailure().runtimeCode != cudaSuccess) return lastFailure().runtimeCode;
  const Status sticky = stickyError();
  return sticky.ok() ? cudaSuccess : static_cast<cudaError_t>(sticky.error().code);
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  lastFailure().clear();
  return error;
}
