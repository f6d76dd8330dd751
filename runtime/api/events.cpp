#include "runtime/api/boundary.h"

using namespace vernier;
using namespace vernier::api;

namespace {

cudaError_t createCall(const char* name, cudaEvent_t* event, unsigned flags) {
  return apiCall(name, [&](Context& context) -> Status {
    TRY(notNull(static_cast<void*>(event), "event"));
    TRY(checkFlags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess));
    if ((flags & cudaEventInterprocess) != 0)
      return fail(cudaErrorNotSupported, "events cannot be shared between processes yet");
    return give(event, runtime().events.add(std::make_shared<core::Event>(context, flags)));
  });
}

}  // namespace

cudaError_t cudaEventCreate(cudaEvent_t* event) { return createCall(__func__, event, cudaEventDefault); }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) { return createCall(__func__, event, flags); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return apiCall(__func__, [&](Context&) -> Status {
    TRY(runtime().events.remove(event));
    return {};
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return apiCall(__func__, [&](Context&) -> Status {
    const std::shared_ptr<core::Event> recorded = TRY(runtime().events.find(event));
    return recorded->record(*TRY(runtime().stream(stream)));
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return apiCall(__func__, [&](Context&) -> Status { return TRY(runtime().events.find(event))->query(); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return apiCall(__func__, [&](Context&) -> Status { return TRY(runtime().events.find(event))->synchronize(); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return apiCall(__func__, [&](Context&) -> Status {
    TRY(notNull(milliseconds, "milliseconds"));
    const std::shared_ptr<core::Event> first = TRY(runtime().events.find(start));
    const std::shared_ptr<core::Event> second = TRY(runtime().events.find(end));
    return give(milliseconds, TRY(second->millisecondsSince(*first)));
  });
}
