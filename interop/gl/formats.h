#pragma once

#include <GL/glcorearb.h>
#include <driver_types.h>

#include <optional>

namespace vernier::interop::gl {

/// How a texture's texels travel without conversion, and what CUDA calls them.
struct TexelFormat {
  GLenum layout;
  GLenum type;
  cudaChannelFormatDesc channels;
  size_t bytes;
};

/// Nothing for a format that CUDA cannot share, such as one with three channels.
std::optional<TexelFormat> texelFormatOf(GLenum internalFormat);

}  // namespace vernier::interop::gl
