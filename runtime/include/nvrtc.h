/* Compiles CUDA C++ at run time. See docs/runtime_compilation.md. */
#ifndef __NVRTC_H__
#define __NVRTC_H__

#include <stdlib.h>

#include "vernier/library_api.h"

typedef enum {
#define __VERNIER_RESULT(NAME, VALUE) NAME = VALUE,
#include "vernier/nvrtc_results.def"
#undef __VERNIER_RESULT
} nvrtcResult;

typedef struct _nvrtcProgram* nvrtcProgram;

#include "vernier/calls/nvrtc.h"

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
