// The DRM formats whose planes CUDA has texels for.
#pragma once

#include <cuda_egl_interop.h>

#include <array>

#include "common/result.h"

namespace vernier::interop::dmabuf {

struct FrameFormat {
  static Result<FrameFormat> find(uint32_t fourcc);

  unsigned planeCount() const;
  cudaChannelFormatDesc texelOf(unsigned plane) const;
  /// In texels, for a frame of that many pixels.
  cudaExtent extentOf(unsigned plane, size_t width, size_t height) const;
  /// Whether the one plane has a texel of Y and U, and then one of Y and V, for each two pixels.
  bool isPaired() const { return planeCount() == 1 && divisors[0] == 2; }

  uint32_t fourcc;
  cudaEglColorFormat colours;
  int bits;
  /// Of each plane.
  std::array<int, 3> channels;
  /// How many pixels share their U and V, across and down.
  std::array<unsigned, 2> divisors{1, 1};
  cudaChannelFormatKind kind = cudaChannelFormatKindUnsigned;
};

}  // namespace vernier::interop::dmabuf
