// The GPU's own sampler. ROCr makes the descriptors, since it knows each generation's formats and pitches.
#pragma once

#include <optional>

#include "common/kernel_abi.h"
#include "runtime/device/amd/rocr.h"

namespace vernier::device::amd {

/// Nothing for a texture that the sampler cannot take, or would give other results for than CUDA's.
std::optional<abi::HardwareTexture> describeForSampler(hsa_agent_t gpu, const abi::TextureDescriptor& texture,
                                                       const abi::ImageDescriptor& level, unsigned dimensions);

}  // namespace vernier::device::amd
