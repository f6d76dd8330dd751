/* Allocations, and what can be asked about them. Part of cuda.h. */
#ifndef __VERNIER_DRIVER_MEMORY_H__
#define __VERNIER_DRIVER_MEMORY_H__

#define CU_MEMHOSTALLOC_PORTABLE 0x01
#define CU_MEMHOSTALLOC_DEVICEMAP 0x02
#define CU_MEMHOSTALLOC_WRITECOMBINED 0x04

#define CU_MEMHOSTREGISTER_PORTABLE 0x01
#define CU_MEMHOSTREGISTER_DEVICEMAP 0x02
#define CU_MEMHOSTREGISTER_IOMEMORY 0x04
#define CU_MEMHOSTREGISTER_READ_ONLY 0x08

#define CU_IPC_HANDLE_SIZE 64

typedef enum CUmemorytype_enum {
  CU_MEMORYTYPE_HOST = 1,
  CU_MEMORYTYPE_DEVICE = 2,
  CU_MEMORYTYPE_ARRAY = 3,
  CU_MEMORYTYPE_UNIFIED = 4
} CUmemorytype;

typedef enum CUmemAttach_flags_enum {
  CU_MEM_ATTACH_GLOBAL = 1,
  CU_MEM_ATTACH_HOST = 2,
  CU_MEM_ATTACH_SINGLE = 4
} CUmemAttach_flags;

typedef enum CUmem_advise_enum {
  CU_MEM_ADVISE_SET_READ_MOSTLY = 1,
  CU_MEM_ADVISE_UNSET_READ_MOSTLY = 2,
  CU_MEM_ADVISE_SET_PREFERRED_LOCATION = 3,
  CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION = 4,
  CU_MEM_ADVISE_SET_ACCESSED_BY = 5,
  CU_MEM_ADVISE_UNSET_ACCESSED_BY = 6
} CUmem_advise;

typedef enum CUmem_range_attribute_enum {
  CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY = 1,
  CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION = 2,
  CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY = 3,
  CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION = 4
} CUmem_range_attribute;

typedef enum CUpointer_attribute_enum {
  CU_POINTER_ATTRIBUTE_CONTEXT = 1,
  CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2,
  CU_POINTER_ATTRIBUTE_DEVICE_POINTER = 3,
  CU_POINTER_ATTRIBUTE_HOST_POINTER = 4,
  CU_POINTER_ATTRIBUTE_P2P_TOKENS = 5,
  CU_POINTER_ATTRIBUTE_SYNC_MEMOPS = 6,
  CU_POINTER_ATTRIBUTE_BUFFER_ID = 7,
  CU_POINTER_ATTRIBUTE_IS_MANAGED = 8,
  CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9,
  CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE = 10,
  CU_POINTER_ATTRIBUTE_RANGE_START_ADDR = 11,
  CU_POINTER_ATTRIBUTE_RANGE_SIZE = 12,
  CU_POINTER_ATTRIBUTE_MAPPED = 13,
  CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES = 14,
  CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE = 15,
  CU_POINTER_ATTRIBUTE_ACCESS_FLAGS = 16,
  CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE = 17
} CUpointer_attribute;

typedef enum CUmemLocationType_enum {
  CU_MEM_LOCATION_TYPE_INVALID = 0,
  CU_MEM_LOCATION_TYPE_DEVICE = 1,
  CU_MEM_LOCATION_TYPE_HOST = 2,
  CU_MEM_LOCATION_TYPE_HOST_NUMA = 3,
  CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT = 4,
  CU_MEM_LOCATION_TYPE_MAX = 0x7fffffff
} CUmemLocationType;

typedef enum CUipcMem_flags_enum { CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS = 1 } CUipcMem_flags;

typedef struct CUmemLocation_st {
  CUmemLocationType type;
  int id;
} CUmemLocation;

typedef struct CUipcMemHandle_st {
  char reserved[CU_IPC_HANDLE_SIZE];
} CUipcMemHandle;

typedef struct CUipcEventHandle_st {
  char reserved[CU_IPC_HANDLE_SIZE];
} CUipcEventHandle;

__VERNIER_DRIVER_API CUresult cuMemGetInfo_v2(size_t* freeBytes, size_t* totalBytes);
__VERNIER_DRIVER_API CUresult cuMemAlloc_v2(CUdeviceptr* pointer, size_t bytes);
__VERNIER_DRIVER_API CUresult cuMemAllocPitch_v2(CUdeviceptr* pointer, size_t* pitch, size_t rowBytes, size_t height,
                                                 unsigned int elementBytes);
__VERNIER_DRIVER_API CUresult cuMemAllocManaged(CUdeviceptr* pointer, size_t bytes, unsigned int flags);
__VERNIER_DRIVER_API CUresult cuMemFree_v2(CUdeviceptr pointer);
__VERNIER_DRIVER_API CUresult cuMemAllocHost_v2(void** pointer, size_t bytes);
__VERNIER_DRIVER_API CUresult cuMemHostAlloc(void** pointer, size_t bytes, unsigned int flags);
__VERNIER_DRIVER_API CUresult cuMemFreeHost(void* pointer);
__VERNIER_DRIVER_API CUresult cuMemHostRegister_v2(void* pointer, size_t bytes, unsigned int flags);
__VERNIER_DRIVER_API CUresult cuMemHostUnregister(void* pointer);
__VERNIER_DRIVER_API CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr* devicePointer, void* pointer,
                                                           unsigned int flags);
__VERNIER_DRIVER_API CUresult cuMemHostGetFlags(unsigned int* flags, void* pointer);
__VERNIER_DRIVER_API CUresult cuMemGetAddressRange_v2(CUdeviceptr* start, size_t* bytes, CUdeviceptr pointer);
__VERNIER_DRIVER_API CUresult cuPointerGetAttribute(void* data, CUpointer_attribute attribute, CUdeviceptr pointer);
__VERNIER_DRIVER_API CUresult cuPointerGetAttributes(unsigned int count, CUpointer_attribute* attributes, void** data,
                                                     CUdeviceptr pointer);

/* Managed memory */

__VERNIER_DRIVER_API CUresult cuMemPrefetchAsync(CUdeviceptr pointer, size_t bytes, CUdevice device, CUstream stream);
__VERNIER_DRIVER_API CUresult cuMemPrefetchAsync_v2(CUdeviceptr pointer, size_t bytes, CUmemLocation location,
                                                    unsigned int flags, CUstream stream);
__VERNIER_DRIVER_API CUresult cuMemAdvise(CUdeviceptr pointer, size_t bytes, CUmem_advise advice, CUdevice device);
__VERNIER_DRIVER_API CUresult cuMemAdvise_v2(CUdeviceptr pointer, size_t bytes, CUmem_advise advice,
                                             CUmemLocation location);
__VERNIER_DRIVER_API CUresult cuMemRangeGetAttribute(void* data, size_t dataBytes, CUmem_range_attribute attribute,
                                                     CUdeviceptr pointer, size_t bytes);
__VERNIER_DRIVER_API CUresult cuMemRangeGetAttributes(void** data, size_t* dataBytes, CUmem_range_attribute* attributes,
                                                      size_t count, CUdeviceptr pointer, size_t bytes);

/* Sharing with other processes */

__VERNIER_DRIVER_API CUresult cuIpcGetMemHandle(CUipcMemHandle* handle, CUdeviceptr pointer);
__VERNIER_DRIVER_API CUresult cuIpcOpenMemHandle_v2(CUdeviceptr* pointer, CUipcMemHandle handle, unsigned int flags);
__VERNIER_DRIVER_API CUresult cuIpcCloseMemHandle(CUdeviceptr pointer);
__VERNIER_DRIVER_API CUresult cuIpcGetEventHandle(CUipcEventHandle* handle, CUevent event);
__VERNIER_DRIVER_API CUresult cuIpcOpenEventHandle(CUevent* event, CUipcEventHandle handle);

#endif
