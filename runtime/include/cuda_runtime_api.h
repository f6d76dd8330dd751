/* The C interface of the runtime. The build reads this file for the list of entry points, so each declaration starts a
 * line with __VERNIER_API. docs/compatibility.md notes where a call differs from CUDA's. */
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

#include "builtin_types.h"

#define CUDART_VERSION 12080

#ifdef __cplusplus
#define __VERNIER_API extern "C" __attribute__((visibility("default")))
#define __VERNIER_DEFAULT(value) = value
#else
#define __VERNIER_API extern __attribute__((visibility("default")))
#define __VERNIER_DEFAULT(value)
#endif

#define cudaGetDeviceProperties cudaGetDeviceProperties_v2
#define cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_v2

/* The build writes this. It sends each call that can use stream 0 to an entry point for which that is the thread's. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#include "vernier/per_thread_names.h"
#endif

/* Errors and versions */

__VERNIER_API cudaError_t cudaGetLastError(void);
__VERNIER_API cudaError_t cudaPeekAtLastError(void);
__VERNIER_API const char* cudaGetErrorName(cudaError_t error);
__VERNIER_API const char* cudaGetErrorString(cudaError_t error);
__VERNIER_API cudaError_t cudaDriverGetVersion(int* version);
__VERNIER_API cudaError_t cudaRuntimeGetVersion(int* version);

/* Devices */

__VERNIER_API cudaError_t cudaGetDeviceCount(int* count);
__VERNIER_API cudaError_t cudaGetDevice(int* device);
__VERNIER_API cudaError_t cudaSetDevice(int device);
__VERNIER_API cudaError_t cudaGetDeviceProperties_v2(struct cudaDeviceProp* properties, int device);
__VERNIER_API cudaError_t cudaDeviceGetAttribute(int* value, enum cudaDeviceAttr attribute, int device);
__VERNIER_API cudaError_t cudaDeviceCanAccessPeer(int* canAccess, int device, int peer);
__VERNIER_API cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned int flags);
__VERNIER_API cudaError_t cudaDeviceDisablePeerAccess(int peer);
__VERNIER_API cudaError_t cudaSetDeviceFlags(unsigned int flags);
__VERNIER_API cudaError_t cudaGetDeviceFlags(unsigned int* flags);
__VERNIER_API cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value);
__VERNIER_API cudaError_t cudaDeviceGetLimit(size_t* value, enum cudaLimit limit);
__VERNIER_API cudaError_t cudaDeviceSynchronize(void);
__VERNIER_API cudaError_t cudaDeviceReset(void);
__VERNIER_API cudaError_t cudaThreadSynchronize(void);
__VERNIER_API cudaError_t cudaThreadExit(void);
__VERNIER_API cudaError_t cudaInitDevice(int device, unsigned int deviceFlags, unsigned int flags);
__VERNIER_API cudaError_t cudaChooseDevice(int* device, const struct cudaDeviceProp* wanted);
__VERNIER_API cudaError_t cudaSetValidDevices(int* devices, int count);
__VERNIER_API cudaError_t cudaDeviceGetPCIBusId(char* text, int capacity, int device);
__VERNIER_API cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text);
__VERNIER_API cudaError_t cudaDeviceGetP2PAttribute(int* value, enum cudaDeviceP2PAttr attribute, int device, int peer);
__VERNIER_API cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache preference);
__VERNIER_API cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache* preference);
__VERNIER_API cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig banks);
__VERNIER_API cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig* banks);
__VERNIER_API cudaError_t cudaCtxResetPersistingL2Cache(void);
__VERNIER_API cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value);
__VERNIER_API cudaError_t cudaThreadGetLimit(size_t* value, enum cudaLimit limit);
__VERNIER_API cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache preference);
__VERNIER_API cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache* preference);

/* Memory */

__VERNIER_API cudaError_t cudaMalloc(void** pointer, size_t bytes);
__VERNIER_API cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t rowBytes, size_t height);
__VERNIER_API cudaError_t cudaMalloc3D(struct cudaPitchedPtr* memory, struct cudaExtent extent);
__VERNIER_API cudaError_t cudaMallocManaged(void** pointer, size_t bytes,
                                            unsigned int flags __VERNIER_DEFAULT(cudaMemAttachGlobal));
__VERNIER_API cudaError_t cudaFree(void* pointer);
__VERNIER_API cudaError_t cudaMallocHost(void** pointer, size_t bytes);
__VERNIER_API cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned int flags);
__VERNIER_API cudaError_t cudaFreeHost(void* pointer);
__VERNIER_API cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned int flags);
__VERNIER_API cudaError_t cudaHostUnregister(void* pointer);
__VERNIER_API cudaError_t cudaHostGetDevicePointer(void** devicePointer, void* hostPointer, unsigned int flags);
__VERNIER_API cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes* attributes, const void* pointer);
__VERNIER_API cudaError_t cudaMemGetInfo(size_t* freeBytes, size_t* totalBytes);
__VERNIER_API cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device,
                                               cudaStream_t stream __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol);
__VERNIER_API cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol);
__VERNIER_API cudaError_t cudaHostGetFlags(unsigned int* flags, void* pointer);
__VERNIER_API cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, enum cudaMemoryAdvise advice, int device);
__VERNIER_API cudaError_t cudaMemAdvise_v2(const void* pointer, size_t bytes, enum cudaMemoryAdvise advice,
                                           struct cudaMemLocation location);
__VERNIER_API cudaError_t cudaMemPrefetchAsync_v2(const void* pointer, size_t bytes, struct cudaMemLocation location,
                                                  unsigned int flags, cudaStream_t stream __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaMemRangeGetAttribute(void* data, size_t dataBytes, enum cudaMemRangeAttribute attribute,
                                                   const void* pointer, size_t bytes);
__VERNIER_API cudaError_t cudaMemRangeGetAttributes(void** data, size_t* dataBytes,
                                                    enum cudaMemRangeAttribute* attributes, size_t count,
                                                    const void* pointer, size_t bytes);
__VERNIER_API cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer,
                                                   size_t bytes __VERNIER_DEFAULT(0),
                                                   unsigned int flags __VERNIER_DEFAULT(cudaMemAttachSingle));

/* Copies and fills */

__VERNIER_API cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, enum cudaMemcpyKind kind);
__VERNIER_API cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, enum cudaMemcpyKind kind,
                                          cudaStream_t stream __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t rowBytes,
                                       size_t height, enum cudaMemcpyKind kind);
__VERNIER_API cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch,
                                            size_t rowBytes, size_t height, enum cudaMemcpyKind kind,
                                            cudaStream_t stream __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms* copy);
__VERNIER_API cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms* copy,
                                            cudaStream_t stream __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaMemcpyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t bytes);
__VERNIER_API cudaError_t cudaMemcpyPeerAsync(void* to, int toDevice, const void* from, int fromDevice, size_t bytes,
                                              cudaStream_t stream __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms* copy);
__VERNIER_API cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms* copy,
                                                cudaStream_t stream __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes,
                                             size_t offset __VERNIER_DEFAULT(0),
                                             enum cudaMemcpyKind kind __VERNIER_DEFAULT(cudaMemcpyHostToDevice));
__VERNIER_API cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                                  enum cudaMemcpyKind kind, cudaStream_t stream __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes,
                                               size_t offset __VERNIER_DEFAULT(0),
                                               enum cudaMemcpyKind kind __VERNIER_DEFAULT(cudaMemcpyDeviceToHost));
__VERNIER_API cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                                    enum cudaMemcpyKind kind, cudaStream_t stream __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaMemset(void* to, int value, size_t bytes);
__VERNIER_API cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t rowBytes, size_t height);
__VERNIER_API cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t rowBytes, size_t height,
                                            cudaStream_t stream __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaMemset3D(struct cudaPitchedPtr to, int value, struct cudaExtent extent);
__VERNIER_API cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                                            cudaStream_t stream __VERNIER_DEFAULT(0));

/* Arrays, surfaces and textures. An x offset counts bytes. */

__VERNIER_API struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                                 enum cudaChannelFormatKind kind);
__VERNIER_API cudaError_t cudaMallocArray(cudaArray_t* array, const struct cudaChannelFormatDesc* format, size_t width,
                                          size_t height __VERNIER_DEFAULT(0), unsigned int flags __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaMalloc3DArray(cudaArray_t* array, const struct cudaChannelFormatDesc* format,
                                            struct cudaExtent extent, unsigned int flags __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* array,
                                                   const struct cudaChannelFormatDesc* format, struct cudaExtent extent,
                                                   unsigned int levels, unsigned int flags __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* result, cudaMipmappedArray_const_t array,
                                                     unsigned int level);
__VERNIER_API cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t array);
__VERNIER_API cudaError_t cudaFreeArray(cudaArray_t array);
__VERNIER_API cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc* format, struct cudaExtent* extent,
                                           unsigned int* flags, cudaArray_t array);
__VERNIER_API cudaError_t cudaArrayGetPlane(cudaArray_t* plane, cudaArray_t array, unsigned int index);
__VERNIER_API cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc* format, cudaArray_const_t array);
__VERNIER_API cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                              size_t rowBytes, size_t height, enum cudaMemcpyKind kind);
__VERNIER_API cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                                   size_t rowBytes, size_t height, enum cudaMemcpyKind kind,
                                                   cudaStream_t stream __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                                                size_t rowBytes, size_t height, enum cudaMemcpyKind kind);
__VERNIER_API cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                                                     size_t rowBytes, size_t height, enum cudaMemcpyKind kind,
                                                     cudaStream_t stream __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaMemcpy2DArrayToArray(
    cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from, size_t fromX, size_t fromY, size_t rowBytes,
    size_t height, enum cudaMemcpyKind kind __VERNIER_DEFAULT(cudaMemcpyDeviceToDevice));
__VERNIER_API cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                                            enum cudaMemcpyKind kind);
__VERNIER_API cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                              enum cudaMemcpyKind kind);
__VERNIER_API cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* surface,
                                                  const struct cudaResourceDesc* resource);
__VERNIER_API cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface);
__VERNIER_API cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc* resource,
                                                           cudaSurfaceObject_t surface);
__VERNIER_API cudaError_t cudaCreateTextureObject(cudaTextureObject_t* texture, const struct cudaResourceDesc* resource,
                                                  const struct cudaTextureDesc* sampling,
                                                  const struct cudaResourceViewDesc* view);
__VERNIER_API cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture);
__VERNIER_API cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc* resource,
                                                           cudaTextureObject_t texture);
__VERNIER_API cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc* sampling,
                                                          cudaTextureObject_t texture);
__VERNIER_API cudaError_t cudaGetTextureObjectResourceViewDesc(struct cudaResourceViewDesc* view,
                                                               cudaTextureObject_t texture);
__VERNIER_API cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                                                 enum cudaMemcpyKind kind, cudaStream_t stream __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                                   enum cudaMemcpyKind kind, cudaStream_t stream __VERNIER_DEFAULT(0));

/* Streams */

__VERNIER_API cudaError_t cudaStreamCreate(cudaStream_t* stream);
__VERNIER_API cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned int flags);
__VERNIER_API cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned int flags, int priority);
__VERNIER_API cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest);
__VERNIER_API cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned int* flags);
__VERNIER_API cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority);
__VERNIER_API cudaError_t cudaStreamDestroy(cudaStream_t stream);
__VERNIER_API cudaError_t cudaStreamSynchronize(cudaStream_t stream);
__VERNIER_API cudaError_t cudaStreamQuery(cudaStream_t stream);
__VERNIER_API cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                                              unsigned int flags __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* userData,
                                                unsigned int flags);
__VERNIER_API cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* userData);
__VERNIER_API cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id);
__VERNIER_API cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device);
__VERNIER_API cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID id,
                                                 const cudaLaunchAttributeValue* value);
__VERNIER_API cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID id,
                                                 cudaLaunchAttributeValue* value);
__VERNIER_API cudaError_t cudaStreamCopyAttributes(cudaStream_t stream, cudaStream_t from);

/* Events */

__VERNIER_API cudaError_t cudaEventCreate(cudaEvent_t* event);
__VERNIER_API cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned int flags);
__VERNIER_API cudaError_t cudaEventDestroy(cudaEvent_t event);
__VERNIER_API cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaEventQuery(cudaEvent_t event);
__VERNIER_API cudaError_t cudaEventSynchronize(cudaEvent_t event);
__VERNIER_API cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);
__VERNIER_API cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream __VERNIER_DEFAULT(0),
                                                   unsigned int flags __VERNIER_DEFAULT(0));

/* Kernels */

__VERNIER_API cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                           size_t sharedBytes, cudaStream_t stream);
__VERNIER_API cudaError_t cudaFuncSetCacheConfig(const void* kernel, enum cudaFuncCache preference);
__VERNIER_API cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                                      size_t sharedBytes, cudaStream_t stream);
__VERNIER_API cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* configuration, const void* kernel,
                                              void** arguments);
__VERNIER_API cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, enum cudaSharedMemConfig banks);
__VERNIER_API cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes* attributes, const void* kernel);
__VERNIER_API cudaError_t cudaFuncSetAttribute(const void* kernel, enum cudaFuncAttribute attribute, int value);
__VERNIER_API cudaError_t cudaFuncGetName(const char** name, const void* kernel);
__VERNIER_API cudaError_t cudaFuncGetParamInfo(const void* kernel, size_t index, size_t* offset, size_t* bytes);
__VERNIER_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads,
                                                                        size_t sharedBytes);
__VERNIER_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel,
                                                                                 int threads, size_t sharedBytes,
                                                                                 unsigned int flags);
__VERNIER_API cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* sharedBytes, const void* kernel, int blocks,
                                                                    int threads);

/* For use with the driver API */

__VERNIER_API cudaError_t cudaGetFuncBySymbol(cudaFunction_t* function, const void* kernel);
__VERNIER_API cudaError_t cudaGetKernel(cudaKernel_t* handle, const void* kernel);
__VERNIER_API cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                                  enum cudaDriverEntryPointQueryResult* outcome __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t
cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned int version, unsigned long long flags,
                                 enum cudaDriverEntryPointQueryResult* outcome __VERNIER_DEFAULT(0));

/* Graphics resources */

__VERNIER_API cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource);
__VERNIER_API cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource, unsigned int flags);
__VERNIER_API cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t* resources,
                                                   cudaStream_t stream __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t* resources,
                                                     cudaStream_t stream __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaGraphicsResourceGetMappedPointer(void** pointer, size_t* bytes,
                                                               cudaGraphicsResource_t resource);
__VERNIER_API cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t* array, cudaGraphicsResource_t resource,
                                                                unsigned int layer, unsigned int level);
__VERNIER_API cudaError_t cudaGraphicsResourceGetMappedMipmappedArray(cudaMipmappedArray_t* array,
                                                                      cudaGraphicsResource_t resource);

/* External memory and semaphores. An import that succeeds takes the file descriptor. */

__VERNIER_API cudaError_t cudaImportExternalMemory(cudaExternalMemory_t* memory,
                                                   const struct cudaExternalMemoryHandleDesc* description);
__VERNIER_API cudaError_t cudaExternalMemoryGetMappedBuffer(void** pointer, cudaExternalMemory_t memory,
                                                            const struct cudaExternalMemoryBufferDesc* description);
__VERNIER_API cudaError_t
cudaExternalMemoryGetMappedMipmappedArray(cudaMipmappedArray_t* array, cudaExternalMemory_t memory,
                                          const struct cudaExternalMemoryMipmappedArrayDesc* description);
__VERNIER_API cudaError_t cudaDestroyExternalMemory(cudaExternalMemory_t memory);
__VERNIER_API cudaError_t cudaImportExternalSemaphore(cudaExternalSemaphore_t* semaphore,
                                                      const struct cudaExternalSemaphoreHandleDesc* description);
__VERNIER_API cudaError_t cudaSignalExternalSemaphoresAsync(const cudaExternalSemaphore_t* semaphores,
                                                            const struct cudaExternalSemaphoreSignalParams* parameters,
                                                            unsigned int count,
                                                            cudaStream_t stream __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaWaitExternalSemaphoresAsync(const cudaExternalSemaphore_t* semaphores,
                                                          const struct cudaExternalSemaphoreWaitParams* parameters,
                                                          unsigned int count, cudaStream_t stream __VERNIER_DEFAULT(0));
__VERNIER_API cudaError_t cudaDestroyExternalSemaphore(cudaExternalSemaphore_t semaphore);

#include "vernier/graph_api.h"
#include "vernier/pool_api.h"

#endif
