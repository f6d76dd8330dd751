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
#include <scale.h>
#include <vernier/error_codes.def>
#undef __VERNIER_ERROR
  }
  return {"unrecognized error code", "unrecognized error code"};
}

}  // namespace

const char* cudaGetErrorName(cudaError_t error) { return textOf(error).name; }

const char* cudaGetErrorString(cudaError_t error) { return textOf(error).description; }

cudaError_t scalePeekAtLastError(const char** message) {
  Failure& failure = lastFailure();
  cudaError_t code = failure.code;
  if (code == cudaSuccess && runtime().started()) {
    if (const Status sticky = runtime().currentContext().stickyError(); !sticky.ok()) {
      failure.set("an earlier launch", sticky.error());
      // Another thread may reset the device.
      code = std::exchange(failure.code, cudaSuccess);
    }
  }
  if (message != nullptr) *message = code != cudaSuccess ? failure.message.data() : "";
  return code;
}

cudaError_t cudaPeekAtLastError() { return scalePeekAtLastError(nullptr); }

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  lastFailure().code = cudaSuccess;
  return error;
}
