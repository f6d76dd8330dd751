
#include "common/kernel_abi.h"
#include "common/shared_library.h"
#include "runtime/api/boundary.h"

using namespace vernier;
using namespace vernier::api;

namespace {

Result<int> attributeOf(const cudaDeviceProp& properties, cudaDeviceAttr attribute) {
  switch (attribute) {
#define __VERNIER_ATTRIBUTE(NAME, VALUE, FIELD) \
  case NAME: return static_cast<int>(properties.FIELD);
#include <vernier/device_attributes.def>
#undef __VERNIER_ATTRIBUTE
  }
  return fail(cudaErrorInvalidValue, static_cast<int>(attribute), " is not a cudaDeviceAttr that Vernier knows");
}

Result<std::atomic<size_t>*> limitOf(Context& context, cudaLimit limit) {
  if (limit == cudaLimitStackSize) return &context.stackBytes;
  if (limit == cudaLimitPrintfFifoSize) return &context.printBytes;
  return fail(cudaErrorUnsupportedLimit, "the device has no limit ", static_cast<int>(limit));
}

/// Programs pair a CUDA device with a Vulkan one by this, so the CPU takes that of the Vulkan device that is the CPU.
std::optional<cudaUUID_t> softwareVulkanUuid() {
  if (!SharedLibrary::ifLoaded("libvulkan.so.1") || !core::interopPlugin().ok()) return std::nullopt;
  static const std::optional<cudaUUID_t> uuid = (*core::interopPlugin())->findSoftwareVulkanUuid();
  return uuid;
}

}  // namespace

cudaError_t cudaDriverGetVersion(int* version) { return finishCall(__func__, give(version, CUDART_VERSION)); }

cudaError_t cudaRuntimeGetVersion(int* version) { return finishCall(__func__, give(version, CUDART_VERSION)); }

cudaError_t cudaGetDeviceCount(int* count) {
  // Many programs look only at the count.
  if (count != nullptr) *count = 0;
  return deviceCall(__func__, [&](Context&) { return give(count, runtime().deviceCount()); });
}

cudaError_t cudaGetDevice(int* device) {
  return deviceCall(__func__, [&](Context& context) { return give(device, context.ordinal()); });
}

cudaError_t cudaSetDevice(int device) {
  return deviceCall(__func__, [&](Context&) -> Status {
    Runtime::setCurrentContext(*TRY(runtime().context(device)));
    return {};
  });
}

cudaError_t cudaGetDeviceProperties_v2(cudaDeviceProp* properties, int device) {
  return deviceCall(__func__, [&](Context&) -> Status {
    const device::Device& described = TRY(runtime().context(device))->device();
    TRY(give(properties, described.properties()));
    if (described.isHost()) properties->uuid = softwareVulkanUuid().value_or(properties->uuid);
    return {};
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return deviceCall(__func__, [&](Context&) -> Status {
    const Context& context = *TRY(runtime().context(device));
    return give(value, TRY(attributeOf(context.device().properties(), attribute)));
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* canAccess, int device, int peer) {
  return deviceCall(__func__, [&](Context&) -> Status {
    const Context& context = *TRY(runtime().context(device));
    return give(canAccess, context.device().canReach(TRY(runtime().context(peer))->device()) ? 1 : 0);
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return apiCall(__func__, [&](Context& context) -> Status {
    TRY(checkFlags(flags, 0));
    if (peer == context.ordinal())
      return fail(cudaErrorInvalidDevice, "device ", peer, " is the current device, and not a peer");
    return context.setPeerAccess(*TRY(runtime().context(peer)), true);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return apiCall(__func__, [&](Context& context) -> Status {
    const Context& other = *TRY(runtime().context(peer));
    // Queued work may be using the access.
    TRY(context.synchronize());
    return context.setPeerAccess(other, false);
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return deviceCall(__func__, [&](Context& context) -> Status {
    TRY(checkFlags(flags,
                   cudaDeviceScheduleMask | cudaDeviceMapHost | cudaDeviceLmemResizeToMax | cudaDeviceSyncMemops));
    if (std::popcount(flags & cudaDeviceScheduleMask) > 1)
      return fail(cudaErrorInvalidValue, "flags ", flags, " name two ways to wait");
    context.flags = flags;
    return {};
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return deviceCall(__func__, [&](Context& context) { return give(flags, context.flags | cudaDeviceMapHost); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return apiCall(__func__, [&](Context& context) -> Status {
    if (limit == cudaLimitStackSize && value > abi::kMaxLocalBytes) {
      return fail(cudaErrorInvalidValue, "a stack of ", value, " bytes was asked for; the limit is ",
                  abi::kMaxLocalBytes);
    }
    if (limit == cudaLimitPrintfFifoSize) TRY(context.device().reservePrinted(value));
    *TRY(limitOf(context, limit)) = value;
    return {};
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return apiCall(__func__, [&](Context& context) -> Status { return give(value, *TRY(limitOf(context, limit))); });
}

cudaError_t cudaDeviceSynchronize() {
  return apiCall(__func__, [](Context& context) { return context.synchronize(); });
}

cudaError_t cudaDeviceReset() {
  return deviceCall(__func__, [](Context& context) -> Status {
    runtime().reset(context);
    lastFailure().code = cudaSuccess;
    return {};
  });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
