/* How the libraries beside the runtime and the driver, such as NVRTC, declare their functions. */
#ifndef __VERNIER_LIBRARY_API
#ifdef __cplusplus
#define __VERNIER_LIBRARY_API extern "C" __attribute__((visibility("default")))
#else
#define __VERNIER_LIBRARY_API extern __attribute__((visibility("default")))
#endif

typedef int (*__vernier_flow_callback)(void* payload, void* reserved);
#endif
