/* NVTX, with which a program names ranges and objects for a profiler, such as `scaleenv --trace`. */
#ifndef NVTX_VERSION
#define NVTX_VERSION 3

#include <stddef.h>
#include <stdint.h>

#include "../vernier/nvtx_tool.h"

#define NVTX_API
#define NVTX_INLINE_STATIC static __inline__
#define NVTX_DECLSPEC NVTX_INLINE_STATIC

#define NVTX_SUCCESS 0
#define NVTX_FAIL 1
#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_RESOURCE_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxResourceAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;
typedef struct nvtxResourceHandle* nvtxResourceHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef enum nvtxResourceGenericType_t {
  NVTX_RESOURCE_TYPE_UNKNOWN = 0,
  NVTX_RESOURCE_TYPE_GENERIC_POINTER = 0x10001,
  NVTX_RESOURCE_TYPE_GENERIC_HANDLE = 0x10002,
  NVTX_RESOURCE_TYPE_GENERIC_THREAD_NATIVE = 0x10003,
  NVTX_RESOURCE_TYPE_GENERIC_THREAD_POSIX = 0x10004
} nvtxResourceGenericType_t;

typedef union nvtxMessageValue_t {
  const char* ascii;
  const wchar_t* unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version;
  uint16_t size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType;
  int32_t reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_v2;
typedef nvtxEventAttributes_v2 nvtxEventAttributes_t;

typedef struct nvtxResourceAttributes_v0 {
  uint16_t version;
  uint16_t size;
  int32_t identifierType;
  union identifier_t {
    const void* pValue;
    uint64_t ullValue;
  } identifier;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxResourceAttributes_v0;
typedef nvtxResourceAttributes_v0 nvtxResourceAttributes_t;

__VERNIER_NVTX_DO(CORE, 1, nvtxMarkEx, (const nvtxEventAttributes_t* __event), (__event))
__VERNIER_NVTX_DO(CORE, 2, nvtxMarkA, (const char* __text), (__text))
__VERNIER_NVTX_DO(CORE, 3, nvtxMarkW, (const wchar_t* __text), (__text))
__VERNIER_NVTX_GET(CORE, 4, nvtxRangeId_t, nvtxRangeStartEx, (const nvtxEventAttributes_t* __event), (__event), 0)
__VERNIER_NVTX_GET(CORE, 5, nvtxRangeId_t, nvtxRangeStartA, (const char* __text), (__text), 0)
__VERNIER_NVTX_GET(CORE, 6, nvtxRangeId_t, nvtxRangeStartW, (const wchar_t* __text), (__text), 0)
__VERNIER_NVTX_DO(CORE, 7, nvtxRangeEnd, (nvtxRangeId_t __range), (__range))
__VERNIER_NVTX_GET(CORE, 8, int, nvtxRangePushEx, (const nvtxEventAttributes_t* __event), (__event),
                   NVTX_NO_PUSH_POP_TRACKING)
__VERNIER_NVTX_GET(CORE, 9, int, nvtxRangePushA, (const char* __text), (__text), NVTX_NO_PUSH_POP_TRACKING)
__VERNIER_NVTX_GET(CORE, 10, int, nvtxRangePushW, (const wchar_t* __text), (__text), NVTX_NO_PUSH_POP_TRACKING)
__VERNIER_NVTX_GET(CORE, 11, int, nvtxRangePop, (void), (), NVTX_NO_PUSH_POP_TRACKING)
__VERNIER_NVTX_NAMES(CORE, 12, nvtxNameCategory, uint32_t)
__VERNIER_NVTX_NAMES(CORE, 14, nvtxNameOsThread, uint32_t)

__VERNIER_NVTX_DO(DOMAINS, 1, nvtxDomainMarkEx, (nvtxDomainHandle_t __domain, const nvtxEventAttributes_t* __event),
                  (__domain, __event))
__VERNIER_NVTX_GET(DOMAINS, 2, nvtxRangeId_t, nvtxDomainRangeStartEx,
                   (nvtxDomainHandle_t __domain, const nvtxEventAttributes_t* __event), (__domain, __event), 0)
__VERNIER_NVTX_DO(DOMAINS, 3, nvtxDomainRangeEnd, (nvtxDomainHandle_t __domain, nvtxRangeId_t __range),
                  (__domain, __range))
__VERNIER_NVTX_GET(DOMAINS, 4, int, nvtxDomainRangePushEx,
                   (nvtxDomainHandle_t __domain, const nvtxEventAttributes_t* __event), (__domain, __event),
                   NVTX_NO_PUSH_POP_TRACKING)
__VERNIER_NVTX_GET(DOMAINS, 5, int, nvtxDomainRangePop, (nvtxDomainHandle_t __domain), (__domain),
                   NVTX_NO_PUSH_POP_TRACKING)
__VERNIER_NVTX_GET(DOMAINS, 6, nvtxResourceHandle_t, nvtxDomainResourceCreate,
                   (nvtxDomainHandle_t __domain, nvtxResourceAttributes_t* __resource), (__domain, __resource), NULL)
__VERNIER_NVTX_DO(DOMAINS, 7, nvtxDomainResourceDestroy, (nvtxResourceHandle_t __resource), (__resource))
__VERNIER_NVTX_DO(DOMAINS, 8, nvtxDomainNameCategoryA,
                  (nvtxDomainHandle_t __domain, uint32_t __category, const char* __text),
                  (__domain, __category, __text))
__VERNIER_NVTX_DO(DOMAINS, 9, nvtxDomainNameCategoryW,
                  (nvtxDomainHandle_t __domain, uint32_t __category, const wchar_t* __text),
                  (__domain, __category, __text))
__VERNIER_NVTX_GET(DOMAINS, 10, nvtxStringHandle_t, nvtxDomainRegisterStringA,
                   (nvtxDomainHandle_t __domain, const char* __text), (__domain, __text), NULL)
__VERNIER_NVTX_GET(DOMAINS, 11, nvtxStringHandle_t, nvtxDomainRegisterStringW,
                   (nvtxDomainHandle_t __domain, const wchar_t* __text), (__domain, __text), NULL)
__VERNIER_NVTX_GET(DOMAINS, 12, nvtxDomainHandle_t, nvtxDomainCreateA, (const char* __text), (__text), NULL)
__VERNIER_NVTX_GET(DOMAINS, 13, nvtxDomainHandle_t, nvtxDomainCreateW, (const wchar_t* __text), (__text), NULL)
__VERNIER_NVTX_DO(DOMAINS, 14, nvtxDomainDestroy, (nvtxDomainHandle_t __domain), (__domain))
__VERNIER_NVTX_DO(DOMAINS, 15, nvtxInitialize, (const void* __reserved), (__reserved))

#define nvtxMark nvtxMarkA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxRangePush nvtxRangePushA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA
#define nvtxDomainNameCategory nvtxDomainNameCategoryA

#endif
