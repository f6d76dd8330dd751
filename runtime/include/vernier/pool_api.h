/* The calls for memory pools and IPC. Part of cuda_runtime_api.h. */
#ifndef __VERNIER_POOL_API_H__
#define __VERNIER_POOL_API_H__

/* Stream-ordered allocation */
__VERNIER_API cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream);
__VERNIER_API cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool,
                                                  cudaStream_t stream);
__VERNIER_API cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream);
__VERNIER_API cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const struct cudaMemPoolProps* properties);
__VERNIER_API cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool);
__VERNIER_API cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t keptBytes);
__VERNIER_API cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void* value);
__VERNIER_API cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void* value);
__VERNIER_API cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const struct cudaMemAccessDesc* accesses,
                                               size_t count);
__VERNIER_API cudaError_t cudaMemPoolGetAccess(enum cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                               struct cudaMemLocation* location);
__VERNIER_API cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device);
__VERNIER_API cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device);
__VERNIER_API cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool);

/* Sharing with other processes */
__VERNIER_API cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t* handle, void* pointer);
__VERNIER_API cudaError_t cudaIpcOpenMemHandle(void** pointer, cudaIpcMemHandle_t handle, unsigned int flags);
__VERNIER_API cudaError_t cudaIpcCloseMemHandle(void* pointer);
__VERNIER_API cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t* handle, cudaEvent_t event);
__VERNIER_API cudaError_t cudaIpcOpenEventHandle(cudaEvent_t* event, cudaIpcEventHandle_t handle);
__VERNIER_API cudaError_t cudaMemPoolExportToShareableHandle(void* fd, cudaMemPool_t pool,
                                                             enum cudaMemAllocationHandleType type, unsigned int flags);
__VERNIER_API cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t* pool, void* fd,
                                                               enum cudaMemAllocationHandleType type,
                                                               unsigned int flags);
__VERNIER_API cudaError_t cudaMemPoolExportPointer(struct cudaMemPoolPtrExportData* data, void* pointer);
__VERNIER_API cudaError_t cudaMemPoolImportPointer(void** pointer, cudaMemPool_t pool,
                                                   struct cudaMemPoolPtrExportData* data);

#endif
