#include "runtime/api/boundary.h"

#include <scale.h>

#include <exception>

#include "common/log.h"

namespace vernier::api {
namespace {

thread_local bool inCallback = false;

}  // namespace

cudaError_t& lastError() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

CallbackScope::CallbackScope() { inCallback = true; }
CallbackScope::~CallbackScope() { inCallback = false; }

Status enterCall() {
  if (inCallback) return fail(cudaErrorNotPermitted, "a stream's callback may not call CUDA");
  return runtime().start();
}

cudaError_t finishCall(const char* name, const Status& status) {
  const cudaError_t code = status.ok() ? cudaSuccess : static_cast<cudaError_t>(status.error().code);
  if (isLogged(LogTopic::Api)) trace(LogTopic::Api, name, ": ", status.ok() ? "ok" : status.error().message);
  if (code == cudaSuccess || code == cudaErrorNotReady) return code;

  lastError() = code;
  const ExceptionMode mode = processSettings().ok() ? processSettings()->exceptions : ExceptionMode::Off;
  if (mode == ExceptionMode::Off) return code;
  const std::string message = concat(name, ": ", status.error().message, " (", cudaGetErrorName(code), ")");
  if (mode == ExceptionMode::Throw && !inCallback && std::uncaught_exceptions() == 0)
    throw scale::Exception(code, message.c_str());
  report("error", message);
  return code;
}

}  // namespace vernier::api
