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

}  // namespace

const char* cudaGetErrorName(cudaError_t error) { return textOf(error).name; }

const char* cudaGetErrorString(cudaError_t error) { return textOf(error).description; }

cudaError_t cudaPeekAtLastError() {
  if (lastError() != cudaSuccess || !runtime().started()) return lastError();
  const Status sticky = runtime().currentContext().stickyError();
  return sticky.ok() ? cudaSuccess : static_cast<cudaError_t>(sticky.error().code);
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  lastError() = cudaSuccess;
  return error;
}
