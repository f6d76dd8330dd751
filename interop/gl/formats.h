#pragma once

#include <driver_types.h>

#include <optional>

namespace vernier::interop::gl {

/// How a texture's texels travel without conversion, and what CUDA calls them.
struct TexelFormat {
  unsigned layout;
  unsigned type;
  cudaChannelFormatDesc channels;
  size_t bytes;
  /// Whether drivers store it in just this way. They may reorder an unsized format, and widen a legacy one.
  bool isStoredAsIs;
};

/// Nothing for a format that CUDA cannot share, such as one with three channels.
std::optional<TexelFormat> texelFormatOf(unsigned internalFormat);

}  // namespace vernier::interop::gl
