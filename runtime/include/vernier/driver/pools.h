/* Memory pools, and virtual memory management. Part of cuda.h. */
#ifndef __VERNIER_DRIVER_POOLS_H__
#define __VERNIER_DRIVER_POOLS_H__

typedef enum CUmemAllocationHandleType_enum {
  CU_MEM_HANDLE_TYPE_NONE = 0,
  CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR = 1,
  CU_MEM_HANDLE_TYPE_WIN32 = 2,
  CU_MEM_HANDLE_TYPE_WIN32_KMT = 4,
  CU_MEM_HANDLE_TYPE_FABRIC = 8,
  CU_MEM_HANDLE_TYPE_MAX = 0x7fffffff
} CUmemAllocationHandleType;

typedef enum CUmemAccess_flags_enum {
  CU_MEM_ACCESS_FLAGS_PROT_NONE = 0,
  CU_MEM_ACCESS_FLAGS_PROT_READ = 1,
  CU_MEM_ACCESS_FLAGS_PROT_READWRITE = 3,
  CU_MEM_ACCESS_FLAGS_PROT_MAX = 0x7fffffff
} CUmemAccess_flags;

typedef enum CUmemAllocationType_enum {
  CU_MEM_ALLOCATION_TYPE_INVALID = 0,
  CU_MEM_ALLOCATION_TYPE_PINNED = 1,
  CU_MEM_ALLOCATION_TYPE_MAX = 0x7fffffff
} CUmemAllocationType;

typedef enum CUmemAllocationGranularity_flags_enum {
  CU_MEM_ALLOC_GRANULARITY_MINIMUM = 0,
  CU_MEM_ALLOC_GRANULARITY_RECOMMENDED = 1
} CUmemAllocationGranularity_flags;

typedef enum CUmemAllocationCompType_enum {
  CU_MEM_ALLOCATION_COMP_NONE = 0,
  CU_MEM_ALLOCATION_COMP_GENERIC = 1
} CUmemAllocationCompType;

typedef enum CUmemPool_attribute_enum {
  CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES = 1,
  CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC = 2,
  CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES = 3,
  CU_MEMPOOL_ATTR_RELEASE_THRESHOLD = 4,
  CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT = 5,
  CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH = 6,
  CU_MEMPOOL_ATTR_USED_MEM_CURRENT = 7,
  CU_MEMPOOL_ATTR_USED_MEM_HIGH = 8
} CUmemPool_attribute;

typedef unsigned long long CUmemGenericAllocationHandle;

typedef struct CUmemAccessDesc_st {
  CUmemLocation location;
  CUmemAccess_flags flags;
} CUmemAccessDesc;

typedef struct CUmemAllocationProp_st {
  CUmemAllocationType type;
  CUmemAllocationHandleType requestedHandleTypes;
  CUmemLocation location;
  void* win32HandleMetaData;
  struct {
    unsigned char compressionType, gpuDirectRDMACapable;
    unsigned short usage;
    unsigned char reserved[4];
  } allocFlags;
} CUmemAllocationProp;

typedef struct CUmemPoolProps_st {
  CUmemAllocationType allocType;
  CUmemAllocationHandleType handleTypes;
  CUmemLocation location;
  void* win32SecurityAttributes;
  size_t maxSize;
  unsigned short usage;
  unsigned char reserved[54];
} CUmemPoolProps;

typedef struct CUmemPoolPtrExportData_st {
  unsigned char reserved[64];
} CUmemPoolPtrExportData;

/* Stream-ordered allocation */

__VERNIER_DRIVER_API CUresult cuMemAllocAsync(CUdeviceptr* pointer, size_t bytes, CUstream stream);
__VERNIER_DRIVER_API CUresult cuMemAllocFromPoolAsync(CUdeviceptr* pointer, size_t bytes, CUmemoryPool pool,
                                                      CUstream stream);
__VERNIER_DRIVER_API CUresult cuMemFreeAsync(CUdeviceptr pointer, CUstream stream);
__VERNIER_DRIVER_API CUresult cuMemPoolCreate(CUmemoryPool* pool, const CUmemPoolProps* properties);
__VERNIER_DRIVER_API CUresult cuMemPoolDestroy(CUmemoryPool pool);
__VERNIER_DRIVER_API CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t keptBytes);
__VERNIER_DRIVER_API CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value);
__VERNIER_DRIVER_API CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value);
__VERNIER_DRIVER_API CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc* accesses, size_t count);
__VERNIER_DRIVER_API CUresult cuMemPoolGetAccess(CUmemAccess_flags* flags, CUmemoryPool pool, CUmemLocation* location);
__VERNIER_DRIVER_API CUresult cuMemPoolExportToShareableHandle(void* fd, CUmemoryPool pool,
                                                               CUmemAllocationHandleType type,
                                                               unsigned long long flags);
__VERNIER_DRIVER_API CUresult cuMemPoolImportFromShareableHandle(CUmemoryPool* pool, void* fd,
                                                                 CUmemAllocationHandleType type,
                                                                 unsigned long long flags);
__VERNIER_DRIVER_API CUresult cuMemPoolExportPointer(CUmemPoolPtrExportData* data, CUdeviceptr pointer);
__VERNIER_DRIVER_API CUresult cuMemPoolImportPointer(CUdeviceptr* pointer, CUmemoryPool pool,
                                                     CUmemPoolPtrExportData* data);
__VERNIER_DRIVER_API CUresult cuDeviceGetDefaultMemPool(CUmemoryPool* pool, CUdevice device);
__VERNIER_DRIVER_API CUresult cuDeviceGetMemPool(CUmemoryPool* pool, CUdevice device);
__VERNIER_DRIVER_API CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool);

/* Virtual memory management */

__VERNIER_DRIVER_API CUresult cuMemGetAllocationGranularity(size_t* bytes, const CUmemAllocationProp* properties,
                                                            CUmemAllocationGranularity_flags which);
__VERNIER_DRIVER_API CUresult cuMemAddressReserve(CUdeviceptr* pointer, size_t bytes, size_t alignment,
                                                  CUdeviceptr wish, unsigned long long flags);
__VERNIER_DRIVER_API CUresult cuMemAddressFree(CUdeviceptr pointer, size_t bytes);
__VERNIER_DRIVER_API CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t bytes,
                                          const CUmemAllocationProp* properties, unsigned long long flags);
__VERNIER_DRIVER_API CUresult cuMemRelease(CUmemGenericAllocationHandle handle);
__VERNIER_DRIVER_API CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle* handle, void* pointer);
__VERNIER_DRIVER_API CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* properties,
                                                                     CUmemGenericAllocationHandle handle);
__VERNIER_DRIVER_API CUresult cuMemMap(CUdeviceptr pointer, size_t bytes, size_t offset,
                                       CUmemGenericAllocationHandle handle, unsigned long long flags);
__VERNIER_DRIVER_API CUresult cuMemUnmap(CUdeviceptr pointer, size_t bytes);
__VERNIER_DRIVER_API CUresult cuMemSetAccess(CUdeviceptr pointer, size_t bytes, const CUmemAccessDesc* accesses,
                                             size_t count);
__VERNIER_DRIVER_API CUresult cuMemGetAccess(unsigned long long* flags, const CUmemLocation* location,
                                             CUdeviceptr pointer);
__VERNIER_DRIVER_API CUresult cuMemExportToShareableHandle(void* fd, CUmemGenericAllocationHandle handle,
                                                           CUmemAllocationHandleType type, unsigned long long flags);
__VERNIER_DRIVER_API CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle* handle, void* fd,
                                                             CUmemAllocationHandleType type);

#endif
