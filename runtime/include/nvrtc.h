/* Compiles CUDA C++ at run time. The build reads this file for the list of entry points. See docs/driver_api.md. */
#ifndef __NVRTC_H__
#define __NVRTC_H__

#include <stdlib.h>

#ifdef __cplusplus
#define __VERNIER_NVRTC_API extern "C" __attribute__((visibility("default")))
#else
#define __VERNIER_NVRTC_API extern __attribute__((visibility("default")))
#endif

typedef enum {
#define __VERNIER_RESULT(NAME, VALUE) NAME = VALUE,
#include "vernier/nvrtc_results.def"
#undef __VERNIER_RESULT
} nvrtcResult;

typedef struct _nvrtcProgram* nvrtcProgram;

__VERNIER_NVRTC_API const char* nvrtcGetErrorString(nvrtcResult result);
__VERNIER_NVRTC_API nvrtcResult nvrtcVersion(int* major, int* minor);
__VERNIER_NVRTC_API nvrtcResult nvrtcGetNumSupportedArchs(int* count);
__VERNIER_NVRTC_API nvrtcResult nvrtcGetSupportedArchs(int* architectures);

__VERNIER_NVRTC_API nvrtcResult nvrtcCreateProgram(nvrtcProgram* program, const char* source, const char* name,
                                                   int count, const char* const* headers,
                                                   const char* const* headerNames);
__VERNIER_NVRTC_API nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program);
__VERNIER_NVRTC_API nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression);
__VERNIER_NVRTC_API nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char* const* options);
__VERNIER_NVRTC_API nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression, const char** name);

/* The size of a text counts the zero at its end. */
__VERNIER_NVRTC_API nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* bytes);
__VERNIER_NVRTC_API nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log);
__VERNIER_NVRTC_API nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* bytes);
__VERNIER_NVRTC_API nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* ptx);
__VERNIER_NVRTC_API nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* bytes);
__VERNIER_NVRTC_API nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* image);

/* These are always empty, since the options that ask for them are refused. */
__VERNIER_NVRTC_API nvrtcResult nvrtcGetLTOIRSize(nvrtcProgram program, size_t* bytes);
__VERNIER_NVRTC_API nvrtcResult nvrtcGetLTOIR(nvrtcProgram program, char* image);
__VERNIER_NVRTC_API nvrtcResult nvrtcGetNVVMSize(nvrtcProgram program, size_t* bytes);
__VERNIER_NVRTC_API nvrtcResult nvrtcGetNVVM(nvrtcProgram program, char* image);
__VERNIER_NVRTC_API nvrtcResult nvrtcGetOptiXIRSize(nvrtcProgram program, size_t* bytes);
__VERNIER_NVRTC_API nvrtcResult nvrtcGetOptiXIR(nvrtcProgram program, char* image);

#if defined(__cplusplus) && defined(NVRTC_GET_TYPE_NAME) && NVRTC_GET_TYPE_NAME
#include <cxxabi.h>

#include <string>
#include <typeinfo>

inline nvrtcResult nvrtcGetTypeName(const std::type_info& type, std::string* name) {
  char* written = abi::__cxa_demangle(type.name(), 0, 0, 0);
  if (written == 0) return NVRTC_ERROR_INTERNAL_ERROR;
  name->assign(written);
  free(written);
  return NVRTC_SUCCESS;
}

template <typename T>
nvrtcResult nvrtcGetTypeName(std::string* name) {
  /* typeid drops const and references, but not from a template's argument. */
  const nvrtcResult result = nvrtcGetTypeName(typeid(std::pair<T, int>), name);
  const size_t start = sizeof "std::pair<" - 1;
  if (result == NVRTC_SUCCESS) *name = name->substr(start, name->rfind(',') - start);
  return result;
}
#endif

#endif
