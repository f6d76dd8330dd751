#include "runtime/api/work.h"

using namespace vernier;
using namespace vernier::api;

namespace {

cudaError_t createCall(const char* name, cudaEvent_t* event, unsigned flags) {
  return apiCall(name, [&](Context& context) -> Status {
    TRY(notNull(static_cast<void*>(event), "event"));
    TRY(checkFlags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess));
    if ((flags & (cudaEventInterprocess | cudaEventDisableTiming)) == cudaEventInterprocess)
      return fail(cudaErrorInvalidValue, "cudaEventInterprocess needs cudaEventDisableTiming");
    const auto shared = (flags & cudaEventInterprocess) != 0 ? TRY(core::SharedTimeline::create()) : nullptr;
    return give(event, runtime().events.add(std::make_shared<core::Event>(context, flags, shared)));
  });
}

cudaError_t recordCall(const char* name, cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return apiCall(name, [&](Context&) -> Status {
    TRY(checkFlags(flags, cudaEventRecordExternal));
    const core::EventWork<true> work = TRY(eventWork<true>(event));
    const std::shared_ptr<core::Stream> on = TRY(runtime().stream(stream));
    if (!on->isCaptured) return work.event->record(*on);
    return flags == cudaEventRecordExternal ? core::captureWork(*on, work) : core::captureRecord(*on, *work.event);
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

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) { return recordCall(__func__, event, stream, 0); }

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return recordCall(__func__, event, stream, flags);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return apiCall(__func__, [&](Context&) -> Status { return TRY(runtime().events.find(event))->query(); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return apiCall(__func__, [&](Context&) -> Status {
    TRY(TRY(runtime().events.find(event))->synchronize());
    runtime().trimPools();
    return {};
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return apiCall(__func__, [&](Context&) -> Status {
    TRY(notNull(milliseconds, "milliseconds"));
    const std::shared_ptr<core::Event> first = TRY(runtime().events.find(start));
    const std::shared_ptr<core::Event> second = TRY(runtime().events.find(end));
    return give(milliseconds, TRY(second->millisecondsSince(*first)));
  });
}
