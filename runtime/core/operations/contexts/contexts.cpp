#include "runtime/core/operations/contexts/contexts.h"

#include <bit>

#include "common/assert.h"
#include "runtime/core/contexts/context_stack.h"
#include "runtime/core/graphs/capture.h"
#include "runtime/core/operations/checks.h"
#include "runtime/core/operations/contexts/devices.h"
#include "runtime/core/runtime.h"

namespace vernier::core {
namespace {

/// CUDA's, since the interface of contexts last changed.
constexpr unsigned kApiVersion = 3020;

/// Held while the count of a context's references is acted on.
std::mutex referencesMutex;

ContextStack& stack() { return ContextStack::ofThisThread(); }

Result<Context*> findCreatedContext(CUcontext handle) {
  TRY(notNull(handle, "context"));
  Context* context = TRY(findContext(handle));
  if (context->isPrimary())
    return fail(cudaErrorDeviceUninitialized, "a primary context cannot be destroyed; call cuDevicePrimaryCtxRelease");
  return context;
}

void destroyAndPop(Context& context) {
  ASSERT(!context.isPrimary());
  const bool isOnTop = getCurrentContext() == handleOf(context);
  Runtime::instance().destroyContext(context);
  if (isOnTop) stack().pop();
}

Status checkContextFlags(unsigned flags) {
  TRY(checkFlags(flags, cudaDeviceScheduleMask | cudaDeviceMapHost | cudaDeviceLmemResizeToMax | cudaDeviceSyncMemops));
  if (std::popcount(flags & cudaDeviceScheduleMask) > 1)
    return fail(cudaErrorInvalidValue, "flags {} name two ways to wait", flags);
  return {};
}

}  // namespace

CUcontext handleOf(const Context& context) { return reinterpret_cast<CUcontext>(context.handle.load()); }

Result<Context*> findContext(CUcontext handle) {
  return Runtime::instance().findContext(reinterpret_cast<uintptr_t>(handle));
}

Result<Context*> findContextOrCurrent(CUcontext handle) {
  return handle != nullptr ? findContext(handle) : stack().current();
}

Status setContextFlags(Context& context, unsigned flags) {
  TRY(checkContextFlags(flags));
  context.flags = flags;
  return {};
}

Status synchronizeContext(Context& context) {
  TRY(checkNoneCaptured(context));
  TRY(context.synchronize());
  Runtime::instance().trimPools();
  return {};
}

Result<uint64_t> getContextId(CUcontext handle) { return TRY(findContextOrCurrent(handle))->handle.load(); }

Result<unsigned> getContextApiVersion(CUcontext handle) {
  TRY(findContextOrCurrent(handle));
  return kApiVersion;
}

Result<CUcontext> retainPrimaryContext(int device) {
  const std::lock_guard lock(referencesMutex);
  Context& primary = *TRY(getPrimaryContext(device));
  if (primary.references == 0) TRY(primary.device().checkUsable());
  ++primary.references;
  return handleOf(primary);
}

Status releasePrimaryContext(int device) {
  const std::lock_guard lock(referencesMutex);
  Context& primary = *TRY(getPrimaryContext(device));
  if (primary.references == 0)
    return fail(cudaErrorDeviceUninitialized, "the primary context of device {} has not been retained", device);
  if (--primary.references == 0 && !primary.isUsedByRuntimeApi) std::ignore = Runtime::instance().reset(primary);
  return {};
}

Status resetPrimaryContext(int device) {
  const std::lock_guard lock(referencesMutex);
  return Runtime::instance().reset(*TRY(getPrimaryContext(device)));
}

Result<PrimaryContextState> getPrimaryContextState(int device) {
  const std::lock_guard lock(referencesMutex);
  const Context& primary = *TRY(getPrimaryContext(device));
  return PrimaryContextState{primary.flags, primary.references != 0 || primary.isUsedByRuntimeApi};
}

Result<CUcontext> createContext(int device, unsigned flags, const CUctxCreateParams* options) {
  const std::lock_guard lock(referencesMutex);
  Context& primary = *TRY(getPrimaryContext(device));
  TRY(checkContextFlags(flags));
  if (options != nullptr && options->numExecAffinityParams != 0)
    return fail(cudaErrorUnsupportedExecAffinity, "a context always has the whole device");
  if (options != nullptr && options->cigParams != nullptr)
    return fail(cudaErrorNotSupported, "a context cannot share a graphics queue");
  TRY(primary.device().checkUsable());
  Context& context = Runtime::instance().createContext(primary);
  context.flags = flags;
  if (const Status pushed = stack().push(context); !pushed.ok()) {
    Runtime::instance().destroyContext(context);
    return pushed.error();
  }
  return handleOf(context);
}

Status destroyContext(CUcontext handle) {
  const std::lock_guard lock(referencesMutex);
  destroyAndPop(*TRY(findCreatedContext(handle)));
  return {};
}

Result<CUcontext> attachContext(Context& context, unsigned flags) {
  TRY(checkFlags(flags, 0));
  ++context.references;
  return handleOf(context);
}

Status detachContext(CUcontext handle) {
  const std::lock_guard lock(referencesMutex);
  Context& context = *TRY(findCreatedContext(handle));
  if (--context.references == 0) destroyAndPop(context);
  return {};
}

Status pushContext(CUcontext handle) {
  TRY(notNull(handle, "context"));
  return stack().push(*TRY(findContext(handle)));
}

Result<CUcontext> popContext() {
  if (stack().empty()) return stack().current().error();
  CUcontext popped = getCurrentContext();
  stack().pop();
  return popped;
}

Status setCurrentContext(CUcontext handle) {
  if (handle == nullptr) {
    stack().pop();
  } else {
    stack().replaceTop(*TRY(findContext(handle)));
  }
  return {};
}

CUcontext getCurrentContext() { return reinterpret_cast<CUcontext>(stack().top().handle); }

}  // namespace vernier::core
