/* Modules, libraries and the linker. Part of cuda.h. */
#ifndef __VERNIER_DRIVER_MODULES_H__
#define __VERNIER_DRIVER_MODULES_H__

typedef enum CUjit_option_enum {
  CU_JIT_MAX_REGISTERS = 0,
  CU_JIT_THREADS_PER_BLOCK = 1,
  CU_JIT_WALL_TIME = 2,
  CU_JIT_INFO_LOG_BUFFER = 3,
  CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES = 4,
  CU_JIT_ERROR_LOG_BUFFER = 5,
  CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6,
  CU_JIT_OPTIMIZATION_LEVEL = 7,
  CU_JIT_TARGET_FROM_CUCONTEXT = 8,
  CU_JIT_TARGET = 9,
  CU_JIT_FALLBACK_STRATEGY = 10,
  CU_JIT_GENERATE_DEBUG_INFO = 11,
  CU_JIT_LOG_VERBOSE = 12,
  CU_JIT_GENERATE_LINE_INFO = 13,
  CU_JIT_CACHE_MODE = 14,
  CU_JIT_NEW_SM3X_OPT = 15,
  CU_JIT_FAST_COMPILE = 16,
  CU_JIT_GLOBAL_SYMBOL_NAMES = 17,
  CU_JIT_GLOBAL_SYMBOL_ADDRESSES = 18,
  CU_JIT_GLOBAL_SYMBOL_COUNT = 19,
  CU_JIT_LTO = 20,
  CU_JIT_FTZ = 21,
  CU_JIT_PREC_DIV = 22,
  CU_JIT_PREC_SQRT = 23,
  CU_JIT_FMA = 24,
  CU_JIT_REFERENCED_KERNEL_NAMES = 25,
  CU_JIT_REFERENCED_KERNEL_COUNT = 26,
  CU_JIT_REFERENCED_VARIABLE_NAMES = 27,
  CU_JIT_REFERENCED_VARIABLE_COUNT = 28,
  CU_JIT_OPTIMIZE_UNUSED_DEVICE_VARIABLES = 29,
  CU_JIT_POSITION_INDEPENDENT_CODE = 30,
  CU_JIT_MIN_CTA_PER_SM = 31,
  CU_JIT_MAX_THREADS_PER_BLOCK = 32,
  CU_JIT_OVERRIDE_DIRECTIVE_VALUES = 33,
  CU_JIT_NUM_OPTIONS = 34
} CUjit_option;

typedef enum CUjit_target_enum {
  CU_TARGET_COMPUTE_30 = 30,
  CU_TARGET_COMPUTE_32 = 32,
  CU_TARGET_COMPUTE_35 = 35,
  CU_TARGET_COMPUTE_37 = 37,
  CU_TARGET_COMPUTE_50 = 50,
  CU_TARGET_COMPUTE_52 = 52,
  CU_TARGET_COMPUTE_53 = 53,
  CU_TARGET_COMPUTE_60 = 60,
  CU_TARGET_COMPUTE_61 = 61,
  CU_TARGET_COMPUTE_62 = 62,
  CU_TARGET_COMPUTE_70 = 70,
  CU_TARGET_COMPUTE_72 = 72,
  CU_TARGET_COMPUTE_75 = 75,
  CU_TARGET_COMPUTE_80 = 80,
  CU_TARGET_COMPUTE_86 = 86,
  CU_TARGET_COMPUTE_87 = 87,
  CU_TARGET_COMPUTE_89 = 89,
  CU_TARGET_COMPUTE_90 = 90
} CUjit_target;

typedef enum CUjit_fallback_enum { CU_PREFER_PTX = 0, CU_PREFER_BINARY = 1 } CUjit_fallback;

typedef enum CUjit_cacheMode_enum {
  CU_JIT_CACHE_OPTION_NONE = 0,
  CU_JIT_CACHE_OPTION_CG = 1,
  CU_JIT_CACHE_OPTION_CA = 2
} CUjit_cacheMode;

typedef enum CUjitInputType_enum {
  CU_JIT_INPUT_CUBIN = 0,
  CU_JIT_INPUT_PTX = 1,
  CU_JIT_INPUT_FATBINARY = 2,
  CU_JIT_INPUT_OBJECT = 3,
  CU_JIT_INPUT_LIBRARY = 4,
  CU_JIT_INPUT_NVVM = 5,
  CU_JIT_NUM_INPUT_TYPES = 6
} CUjitInputType;

typedef enum CUlibraryOption_enum {
  CU_LIBRARY_HOST_UNIVERSAL_FUNCTION_AND_DATA_TABLE = 0,
  CU_LIBRARY_BINARY_IS_PRESERVED = 1,
  CU_LIBRARY_NUM_OPTIONS = 2
} CUlibraryOption;

typedef enum CUmoduleLoadingMode_enum { CU_MODULE_EAGER_LOADING = 1, CU_MODULE_LAZY_LOADING = 2 } CUmoduleLoadingMode;

/* Modules, each of one context */

__VERNIER_DRIVER_API CUresult cuModuleLoad(CUmodule* handle, const char* path);
__VERNIER_DRIVER_API CUresult cuModuleLoadData(CUmodule* handle, const void* image);
__VERNIER_DRIVER_API CUresult cuModuleLoadDataEx(CUmodule* handle, const void* image, unsigned int count,
                                                 CUjit_option* options, void** values);
__VERNIER_DRIVER_API CUresult cuModuleLoadFatBinary(CUmodule* handle, const void* image);
__VERNIER_DRIVER_API CUresult cuModuleUnload(CUmodule handle);
__VERNIER_DRIVER_API CUresult cuModuleGetFunction(CUfunction* function, CUmodule handle, const char* name);
__VERNIER_DRIVER_API CUresult cuModuleGetFunctionCount(unsigned int* count, CUmodule handle);
__VERNIER_DRIVER_API CUresult cuModuleEnumerateFunctions(CUfunction* functions, unsigned int capacity, CUmodule handle);
__VERNIER_DRIVER_API CUresult cuModuleGetGlobal_v2(CUdeviceptr* pointer, size_t* bytes, CUmodule handle,
                                                   const char* name);
__VERNIER_DRIVER_API CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode* mode);
__VERNIER_DRIVER_API CUresult cuFuncGetModule(CUmodule* handle, CUfunction function);

/* Libraries, which are loaded in each context that uses them */

__VERNIER_DRIVER_API CUresult cuLibraryLoadData(CUlibrary* library, const void* image, CUjit_option* options,
                                                void** values, unsigned int count, CUlibraryOption* libraryOptions,
                                                void** libraryValues, unsigned int libraryCount);
__VERNIER_DRIVER_API CUresult cuLibraryLoadFromFile(CUlibrary* library, const char* path, CUjit_option* options,
                                                    void** values, unsigned int count, CUlibraryOption* libraryOptions,
                                                    void** libraryValues, unsigned int libraryCount);
__VERNIER_DRIVER_API CUresult cuLibraryUnload(CUlibrary library);
__VERNIER_DRIVER_API CUresult cuLibraryGetKernel(CUkernel* kernel, CUlibrary library, const char* name);
__VERNIER_DRIVER_API CUresult cuLibraryGetKernelCount(unsigned int* count, CUlibrary library);
__VERNIER_DRIVER_API CUresult cuLibraryEnumerateKernels(CUkernel* kernels, unsigned int capacity, CUlibrary library);
__VERNIER_DRIVER_API CUresult cuLibraryGetModule(CUmodule* handle, CUlibrary library);
__VERNIER_DRIVER_API CUresult cuLibraryGetGlobal(CUdeviceptr* pointer, size_t* bytes, CUlibrary library,
                                                 const char* name);
__VERNIER_DRIVER_API CUresult cuLibraryGetManaged(CUdeviceptr* pointer, size_t* bytes, CUlibrary library,
                                                  const char* name);
__VERNIER_DRIVER_API CUresult cuKernelGetFunction(CUfunction* function, CUkernel kernel);
__VERNIER_DRIVER_API CUresult cuKernelGetLibrary(CUlibrary* library, CUkernel kernel);

/* The linker */

__VERNIER_DRIVER_API CUresult cuLinkCreate_v2(unsigned int count, CUjit_option* options, void** values,
                                              CUlinkState* state);
__VERNIER_DRIVER_API CUresult cuLinkAddData_v2(CUlinkState state, CUjitInputType type, void* data, size_t bytes,
                                               const char* name, unsigned int count, CUjit_option* options,
                                               void** values);
__VERNIER_DRIVER_API CUresult cuLinkAddFile_v2(CUlinkState state, CUjitInputType type, const char* path,
                                               unsigned int count, CUjit_option* options, void** values);
__VERNIER_DRIVER_API CUresult cuLinkComplete(CUlinkState state, void** image, size_t* bytes);
__VERNIER_DRIVER_API CUresult cuLinkDestroy(CUlinkState state);

#endif
