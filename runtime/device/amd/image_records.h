// The descriptors of texture and surface objects. They live in VRAM, since every wave that uses one reads it.
#pragma once

#include "runtime/device/amd/gpu.h"

namespace vernier::device::amd {

Result<std::unique_ptr<ImageRecord>> createImageRecord(Gpu& gpu, const ImageContents& contents);

}  // namespace vernier::device::amd
