#include "interop/gl/formats.h"

#include <array>

namespace vernier::interop::gl {
namespace {

/// The internal formats with one, two and four channels of one type.
struct Family {
  std::array<GLenum, 3> internalFormats;
  GLenum type;
  int bits;
  cudaChannelFormatKind kind;
  bool isInteger;
};

constexpr cudaChannelFormatKind kSigned = cudaChannelFormatKindSigned;
constexpr cudaChannelFormatKind kUnsigned = cudaChannelFormatKindUnsigned;
constexpr cudaChannelFormatKind kFloat = cudaChannelFormatKindFloat;

constexpr std::array kFamilies{
    Family{{GL_RED, GL_RG, GL_RGBA}, GL_UNSIGNED_BYTE, 8, kUnsigned, false},
    Family{{GL_R8, GL_RG8, GL_RGBA8}, GL_UNSIGNED_BYTE, 8, kUnsigned, false},
    Family{{GL_R16, GL_RG16, GL_RGBA16}, GL_UNSIGNED_SHORT, 16, kUnsigned, false},
    Family{{GL_R16F, GL_RG16F, GL_RGBA16F}, GL_HALF_FLOAT, 16, kFloat, false},
    Family{{GL_R32F, GL_RG32F, GL_RGBA32F}, GL_FLOAT, 32, kFloat, false},
    Family{{GL_R8UI, GL_RG8UI, GL_RGBA8UI}, GL_UNSIGNED_BYTE, 8, kUnsigned, true},
    Family{{GL_R16UI, GL_RG16UI, GL_RGBA16UI}, GL_UNSIGNED_SHORT, 16, kUnsigned, true},
    Family{{GL_R32UI, GL_RG32UI, GL_RGBA32UI}, GL_UNSIGNED_INT, 32, kUnsigned, true},
    Family{{GL_R8I, GL_RG8I, GL_RGBA8I}, GL_BYTE, 8, kSigned, true},
    Family{{GL_R16I, GL_RG16I, GL_RGBA16I}, GL_SHORT, 16, kSigned, true},
    Family{{GL_R32I, GL_RG32I, GL_RGBA32I}, GL_INT, 32, kSigned, true},
};

constexpr std::array<GLenum, 3> kLayouts{GL_RED, GL_RG, GL_RGBA};
constexpr std::array<GLenum, 3> kIntegerLayouts{GL_RED_INTEGER, GL_RG_INTEGER, GL_RGBA_INTEGER};

}  // namespace

std::optional<TexelFormat> texelFormatOf(GLenum internalFormat) {
  for (const auto& [internalFormats, type, bits, kind, isInteger] : kFamilies) {
    for (size_t column = 0; column < internalFormats.size(); ++column) {
      if (internalFormats[column] != internalFormat) continue;
      const int second = column >= 1 ? bits : 0;
      const int last = column == 2 ? bits : 0;
      return TexelFormat{(isInteger ? kIntegerLayouts : kLayouts)[column],
                         type,
                         {bits, second, last, last, kind},
                         static_cast<size_t>(bits / 8) << column};
    }
  }
  return std::nullopt;
}

}  // namespace vernier::interop::gl
