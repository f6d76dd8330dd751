// The steps that the calls for each graphics API share.
#pragma once

#include "runtime/api/boundary.h"

namespace vernier::api {

inline constexpr unsigned kAccessFlags = cudaGraphicsRegisterFlagsReadOnly | cudaGraphicsRegisterFlagsWriteDiscard;
inline constexpr unsigned kImageFlags =
    kAccessFlags | cudaGraphicsRegisterFlagsSurfaceLoadStore | cudaGraphicsRegisterFlagsTextureGather;

using Share = std::function<interop::Shared(const interop::Plugin&, const interop::Request&)>;

Status registerResource(cudaGraphicsResource_t* resource, unsigned flags, unsigned validFlags, const Share& share);
Status unregisterResource(cudaGraphicsResource_t resource);
Status mapResources(int count, const cudaGraphicsResource_t* resources, cudaStream_t stream);
Status unmapResources(int count, const cudaGraphicsResource_t* resources, cudaStream_t stream);

}  // namespace vernier::api
