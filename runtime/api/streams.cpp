#include "runtime/api/boundary.h"

using namespace vernier;
using namespace vernier::api;

namespace {

/// Every stream has this one priority.
constexpr int kPriority = 0;

cudaError_t createCall(const char* name, cudaStream_t* stream, unsigned flags) {
  return apiCall(name, [&](Context& context) -> Status {
    TRY(notNull(static_cast<void*>(stream), "stream"));
    TRY(checkFlags(flags, cudaStreamNonBlocking));
    return give(stream, runtime().streams.add(std::make_shared<core::Stream>(context, flags)));
  });
}

/// `callback` is told of a fault in the work before it.
Status addCallback(cudaStream_t stream, std::function<void(cudaError_t)> callback) {
  const std::shared_ptr<core::Stream> on = TRY(runtime().stream(stream));
  TRY(on->submit(device::HostCall{[&device = on->context().device(), callback = std::move(callback)] {
    device.flushPrinted();
    const std::optional<Error> fault = device.fault();
    const CallbackScope scope;
    callback(fault ? static_cast<cudaError_t>(fault->code) : cudaSuccess);
  }}));
  return {};
}

}  // namespace

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return createCall(__func__, stream, cudaStreamDefault); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return createCall(__func__, stream, flags);
}

/// CUDA clamps a priority to the device's range.
cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return createCall(__func__, stream, flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return apiCall(__func__, [&](Context&) -> Status {
    if (least != nullptr) *least = kPriority;
    if (greatest != nullptr) *greatest = kPriority;
    return {};
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return apiCall(__func__, [&](Context&) -> Status { return give(flags, TRY(runtime().stream(stream))->flags()); });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return apiCall(__func__, [&](Context&) -> Status {
    TRY(runtime().stream(stream));
    return give(priority, kPriority);
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return apiCall(__func__, [&](Context&) -> Status {
    TRY(runtime().streams.remove(stream));
    return {};
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return apiCall(__func__, [&](Context&) -> Status { return TRY(runtime().stream(stream))->synchronize(); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return apiCall(__func__, [&](Context&) -> Status { return TRY(runtime().stream(stream))->query(); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return apiCall(__func__, [&](Context&) -> Status {
    TRY(checkFlags(flags, cudaEventWaitDefault));
    const std::shared_ptr<core::Stream> waiting = TRY(runtime().stream(stream));
    const device::Point point = TRY(runtime().events.find(event))->point();
    if (!point.reached()) TRY(waiting->submit(device::Wait{point}));
    return {};
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* userData, unsigned flags) {
  return apiCall(__func__, [&](Context&) -> Status {
    TRY(notNull(reinterpret_cast<void*>(callback), "callback"));
    TRY(checkFlags(flags, 0));
    return addCallback(stream, [=](cudaError_t status) { callback(stream, status, userData); });
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* userData) {
  return apiCall(__func__, [&](Context&) -> Status {
    TRY(notNull(reinterpret_cast<void*>(function), "function"));
    return addCallback(stream, [=](cudaError_t status) {
      if (status == cudaSuccess) function(userData);
    });
  });
}
