/* The driver API, with the names, values and layouts of CUDA 12.8. The build reads the parts for the list of entry
 * points, so each declaration starts a line with __VERNIER_DRIVER_API. See docs/driver_api.md. */
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 12080

#define CUDAAPI
#define CUDA_CB

#ifdef __cplusplus
#define __VERNIER_DRIVER_API extern "C" __attribute__((visibility("default")))
#else
#define __VERNIER_DRIVER_API extern __attribute__((visibility("default")))
#endif

/* The build writes this. It sends each call that can use stream 0 to an entry point for which that is the thread's. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#include "vernier/driver/per_thread_names.h"
#endif

/* Each part uses the types of those before it. */
/* clang-format off */
#include "vernier/driver/handles.h"
#include "vernier/driver/device_attributes.h"
#include "vernier/driver/contexts.h"
#include "vernier/driver/modules.h"
#include "vernier/driver/launches.h"
#include "vernier/driver/streams.h"
#include "vernier/driver/memory.h"
#include "vernier/driver/pools.h"
#include "vernier/driver/copies.h"
#include "vernier/driver/images.h"
#include "vernier/driver/external.h"
#include "vernier/driver/graphs.h"
#include "vernier/driver/graph_nodes.h"
/* clang-format on */

/* The library itself defines the earlier versions too. */
#ifndef __VERNIER_ALL_VERSIONS
#include "vernier/driver/versions.h"
#endif

#endif
