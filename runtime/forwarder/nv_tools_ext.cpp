// libnvToolsExt, for programs that take NVTX's calls from a library and not from its header.

#define __VERNIER_NVTX_LINKAGE extern "C" __attribute__((visibility("default")))  // NOLINT: the header's own name

#include <nvtx3/nvToolsExtCuda.h>
#include <nvtx3/nvToolsExtCudaRt.h>
