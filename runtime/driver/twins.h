// The types that the two APIs lay out alike, and a safe way from one to the other.
#pragma once

#include <cuda_gl_interop.h>

#include "runtime/driver/boundary.h"

namespace vernier::driver {

/// Whether the runtime API may read or write a `Driver` as a `Runtime`. The former may go on with reserved fields.
template <typename Driver, typename Runtime>
inline constexpr bool kAreTwins =
    std::is_same_v<Driver, Runtime> || (std::is_enum_v<Driver> && std::is_enum_v<Runtime>);

#define TWINS(DRIVER, RUNTIME)                      \
  static_assert(sizeof(DRIVER) >= sizeof(RUNTIME)); \
  template <>                                       \
  inline constexpr bool kAreTwins<DRIVER, RUNTIME> = true

// NOLINTBEGIN(bugprone-sizeof-expression): handles are pointers
TWINS(CUdeviceptr, void*);
TWINS(cuuint64_t, unsigned long long);
TWINS(CUarray, cudaArray_t);
TWINS(CUmipmappedArray, cudaMipmappedArray_t);
TWINS(CUgraphicsResource, cudaGraphicsResource_t);
TWINS(CUexternalMemory, cudaExternalMemory_t);
TWINS(CUexternalSemaphore, cudaExternalSemaphore_t);
TWINS(CUstreamCallback, cudaStreamCallback_t);
TWINS(CUipcMemHandle, cudaIpcMemHandle_t);
TWINS(CUipcEventHandle, cudaIpcEventHandle_t);
TWINS(CUmemLocation, cudaMemLocation);
TWINS(CUmemAccessDesc, cudaMemAccessDesc);
TWINS(CUmemPoolProps, cudaMemPoolProps);
TWINS(CUmemPoolPtrExportData, cudaMemPoolPtrExportData);
TWINS(CUlaunchAttribute, cudaLaunchAttribute);
TWINS(CUlaunchAttributeValue, cudaLaunchAttributeValue);
TWINS(CUgraphExecUpdateResultInfo, cudaGraphExecUpdateResultInfo);
TWINS(CUDA_GRAPH_INSTANTIATE_PARAMS, cudaGraphInstantiateParams);
TWINS(CUDA_MEMSET_NODE_PARAMS, cudaMemsetParams);
TWINS(CUDA_HOST_NODE_PARAMS, cudaHostNodeParams);
TWINS(CUDA_MEM_ALLOC_NODE_PARAMS, cudaMemAllocNodeParams);
TWINS(CUDA_EXT_SEM_SIGNAL_NODE_PARAMS, cudaExternalSemaphoreSignalNodeParams);
TWINS(CUDA_EXT_SEM_WAIT_NODE_PARAMS, cudaExternalSemaphoreWaitNodeParams);
TWINS(CUDA_RESOURCE_VIEW_DESC, cudaResourceViewDesc);
TWINS(CUDA_EXTERNAL_MEMORY_HANDLE_DESC, cudaExternalMemoryHandleDesc);
TWINS(CUDA_EXTERNAL_MEMORY_BUFFER_DESC, cudaExternalMemoryBufferDesc);
TWINS(CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC, cudaExternalSemaphoreHandleDesc);
TWINS(CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS, cudaExternalSemaphoreSignalParams);
TWINS(CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS, cudaExternalSemaphoreWaitParams);
TWINS(CUmipmappedArray, cudaMipmappedArray_const_t);
TWINS(CUdeviceptr, const void*);
// NOLINTEND(bugprone-sizeof-expression)

#undef TWINS

template <typename To, typename From>
To twin(From value) {
  if constexpr (std::is_convertible_v<From, To>) {
    return static_cast<To>(value);
  } else {
    static_assert(
        kAreTwins<From, To> ||
        kAreTwins<std::remove_const_t<std::remove_pointer_t<From>>, std::remove_const_t<std::remove_pointer_t<To>>>);
    if constexpr (std::is_pointer_v<To>) {
      return reinterpret_cast<To>(value);
    } else {
      return std::bit_cast<To>(value);
    }
  }
}

/// The same as `inner`, for arguments of the driver API's types.
template <typename... Parameters>
Status innerTwin(cudaError_t (*call)(Parameters...), auto... arguments) {
  return inner(call, twin<Parameters>(arguments)...);
}

}  // namespace vernier::driver
