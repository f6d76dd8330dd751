#include "runtime/api/work.h"

using namespace vernier;
using namespace vernier::api;

namespace {

cudaError_t createCall(const char* name, cudaStream_t* stream, unsigned flags, int priority = device::kLeastPriority) {
  return apiCall(name, [&](Context& context) -> Status {
    TRY(notNull(static_cast<void*>(stream), "stream"));
    TRY(checkFlags(flags, cudaStreamNonBlocking));
    const auto created = std::make_shared<core::Stream>(context, flags);
    if (priority != device::kLeastPriority)
      TRY(created->setAttribute(cudaLaunchAttributePriority, {.priority = priority}));
    return give(stream, runtime().streams.add(created));
  });
}

cudaError_t streamCall(const char* name, cudaStream_t stream, auto body) {
  return apiCall(name, [&](Context&) -> Status { return body(*TRY(runtime().stream(stream))); });
}

}  // namespace

cudaError_t cudaStreamCreate(cudaStream_t* stream) { return createCall(__func__, stream, cudaStreamDefault); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return createCall(__func__, stream, flags);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return createCall(__func__, stream, flags, priority);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return apiCall(__func__, [&](Context&) -> Status {
    if (least != nullptr) *least = device::kLeastPriority;
    if (greatest != nullptr) *greatest = device::kGreatestPriority;
    return {};
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return apiCall(__func__, [&](Context&) -> Status { return give(flags, TRY(runtime().stream(stream))->flags()); });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return streamCall(__func__, stream, [&](const core::Stream& found) {
    return give(priority, found.attributes().get(cudaLaunchAttributePriority)->priority);
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return apiCall(__func__, [&](Context&) -> Status {
    const std::shared_ptr<core::Stream> removed = TRY(runtime().streams.remove(stream));
    core::abandonCaptures([&](const core::Stream& origin) { return &origin == removed.get(); });
    return {};
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return apiCall(__func__, [&](Context&) -> Status {
    TRY(TRY(runtime().stream(stream))->synchronize());
    runtime().trimPools();
    return {};
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return apiCall(__func__, [&](Context&) -> Status { return TRY(runtime().stream(stream))->query(); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return apiCall(__func__, [&](Context&) -> Status {
    TRY(checkFlags(flags, cudaEventWaitExternal));
    const std::shared_ptr<core::Stream> waiting = TRY(runtime().stream(stream));
    const core::EventWork<false> work = TRY(eventWork<false>(event));
    if (flags == cudaEventWaitExternal || (!waiting->isCaptured && !work.event->capturedPoint()))
      return core::submitWork(*waiting, work);
    return core::captureWait(*waiting, *work.event);
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* userData, unsigned flags) {
  return apiCall(__func__, [&](Context&) -> Status {
    TRY(notNull(reinterpret_cast<void*>(callback), "callback"));
    TRY(checkFlags(flags, 0));
    return core::queueCallback(*TRY(runtime().stream(stream)),
                               [=](cudaError_t status) { callback(stream, status, userData); });
  });
}

Result<core::HostWork> api::workFrom(const cudaHostNodeParams& given) {
  TRY(notNull(reinterpret_cast<void*>(given.fn), "function"));
  return core::HostWork{given};
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* userData) {
  return apiCall(__func__, [&](Context&) -> Status {
    const core::HostWork work = TRY(workFrom(cudaHostNodeParams{function, userData}));
    return core::submitWork(*TRY(runtime().stream(stream)), work);
  });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return apiCall(__func__, [&](Context&) -> Status { return give(id, TRY(runtime().stream(stream))->id()); });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return apiCall(__func__,
                 [&](Context&) -> Status { return give(device, TRY(runtime().stream(stream))->context().ordinal()); });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID id,
                                   const cudaLaunchAttributeValue* value) {
  return streamCall(__func__, stream, [&](core::Stream& found) -> Status {
    TRY(notNull(value, "value"));
    return found.setAttribute(id, *value);
  });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID id, cudaLaunchAttributeValue* value) {
  return streamCall(__func__, stream,
                    [&](const core::Stream& found) -> Status { return give(value, TRY(found.attributes().get(id))); });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t stream, cudaStream_t from) {
  return streamCall(__func__, stream, [&](core::Stream& found) -> Status {
    found.setAttributes(TRY(runtime().stream(from))->attributes());
    return {};
  });
}
