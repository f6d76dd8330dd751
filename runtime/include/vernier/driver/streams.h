/* Streams and events. Part of cuda.h. */
#ifndef __VERNIER_DRIVER_STREAMS_H__
#define __VERNIER_DRIVER_STREAMS_H__

#define CU_STREAM_LEGACY ((CUstream)0x1)
#define CU_STREAM_PER_THREAD ((CUstream)0x2)

#define CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW
#define CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY
#define CU_STREAM_ATTRIBUTE_PRIORITY CU_LAUNCH_ATTRIBUTE_PRIORITY

typedef enum CUstream_flags_enum { CU_STREAM_DEFAULT = 0, CU_STREAM_NON_BLOCKING = 1 } CUstream_flags;

typedef enum CUevent_flags_enum {
  CU_EVENT_DEFAULT = 0,
  CU_EVENT_BLOCKING_SYNC = 1,
  CU_EVENT_DISABLE_TIMING = 2,
  CU_EVENT_INTERPROCESS = 4
} CUevent_flags;

typedef enum CUevent_record_flags_enum {
  CU_EVENT_RECORD_DEFAULT = 0,
  CU_EVENT_RECORD_EXTERNAL = 1
} CUevent_record_flags;

typedef enum CUevent_wait_flags_enum { CU_EVENT_WAIT_DEFAULT = 0, CU_EVENT_WAIT_EXTERNAL = 1 } CUevent_wait_flags;

typedef CUlaunchAttributeID CUstreamAttrID;
typedef CUlaunchAttributeValue CUstreamAttrValue;
typedef void (*CUstreamCallback)(CUstream stream, CUresult status, void* userData);

__VERNIER_DRIVER_API CUresult cuStreamCreate(CUstream* created, unsigned int flags);
__VERNIER_DRIVER_API CUresult cuStreamCreateWithPriority(CUstream* created, unsigned int flags, int priority);
__VERNIER_DRIVER_API CUresult cuStreamDestroy_v2(CUstream created);
__VERNIER_DRIVER_API CUresult cuStreamGetFlags(CUstream stream, unsigned int* flags);
__VERNIER_DRIVER_API CUresult cuStreamGetPriority(CUstream stream, int* priority);
__VERNIER_DRIVER_API CUresult cuStreamGetId(CUstream stream, unsigned long long* id);
__VERNIER_DRIVER_API CUresult cuStreamGetDevice(CUstream stream, CUdevice* device);
__VERNIER_DRIVER_API CUresult cuStreamGetCtx(CUstream stream, CUcontext* context);
__VERNIER_DRIVER_API CUresult cuStreamGetCtx_v2(CUstream stream, CUcontext* context, CUgreenCtx* green);
__VERNIER_DRIVER_API CUresult cuStreamQuery(CUstream stream);
__VERNIER_DRIVER_API CUresult cuStreamSynchronize(CUstream stream);
__VERNIER_DRIVER_API CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned int flags);
__VERNIER_DRIVER_API CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void* userData,
                                                  unsigned int flags);
__VERNIER_DRIVER_API CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr pointer, size_t bytes,
                                                     unsigned int flags);
__VERNIER_DRIVER_API CUresult cuStreamGetAttribute(CUstream stream, CUstreamAttrID id, CUstreamAttrValue* value);
__VERNIER_DRIVER_API CUresult cuStreamSetAttribute(CUstream stream, CUstreamAttrID id, const CUstreamAttrValue* value);
__VERNIER_DRIVER_API CUresult cuStreamCopyAttributes(CUstream stream, CUstream from);

__VERNIER_DRIVER_API CUresult cuEventCreate(CUevent* event, unsigned int flags);
__VERNIER_DRIVER_API CUresult cuEventDestroy_v2(CUevent event);
__VERNIER_DRIVER_API CUresult cuEventRecord(CUevent event, CUstream stream);
__VERNIER_DRIVER_API CUresult cuEventRecordWithFlags(CUevent event, CUstream stream, unsigned int flags);
__VERNIER_DRIVER_API CUresult cuEventQuery(CUevent event);
__VERNIER_DRIVER_API CUresult cuEventSynchronize(CUevent event);
__VERNIER_DRIVER_API CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end);
__VERNIER_DRIVER_API CUresult cuEventElapsedTime_v2(float* milliseconds, CUevent start, CUevent end);

#endif
