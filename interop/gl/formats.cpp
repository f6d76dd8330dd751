#include "interop/gl/formats.h"

#include <GL/gl.h>

#include <array>

#include "interop/channels.h"

namespace vernier::interop::gl {
namespace {

struct Channels {
  int count;
  GLenum layout;
  GLenum integerLayout;
};

/// Red, red-green and RGBA; and then the legacy alpha, luminance, luminance-alpha and intensity.
constexpr std::array<Channels, 7> kColumns{{{1, GL_RED, GL_RED_INTEGER},
                                            {2, GL_RG, GL_RG_INTEGER},
                                            {4, GL_RGBA, GL_RGBA_INTEGER},
                                            {1, GL_ALPHA, GL_ALPHA_INTEGER},
                                            {1, GL_RED, GL_RED_INTEGER},
                                            {2, GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA_INTEGER_EXT},
                                            {1, GL_RED, GL_RED_INTEGER}}};
constexpr size_t kFirstLegacyColumn = 3;

/// The internal formats whose channels have one type.
struct Family {
  std::array<GLenum, kColumns.size()> internalFormats;
  GLenum type;
  int bits;
  cudaChannelFormatKind kind;
  bool isInteger;
};

constexpr cudaChannelFormatKind kSigned = cudaChannelFormatKindSigned;
constexpr cudaChannelFormatKind kUnsigned = cudaChannelFormatKindUnsigned;
constexpr cudaChannelFormatKind kFloat = cudaChannelFormatKindFloat;

#define FORMATS(SIZE, LEGACY)                                                \
  {                                                                          \
      GL_R##SIZE,          GL_RG##SIZE,          GL_RGBA##SIZE,              \
      GL_ALPHA##LEGACY,    GL_LUMINANCE##LEGACY, GL_LUMINANCE_ALPHA##LEGACY, \
      GL_INTENSITY##LEGACY}

constexpr std::array kFamilies{
    Family{{GL_RED, GL_RG, GL_RGBA, GL_ALPHA, GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_INTENSITY},
           GL_UNSIGNED_BYTE,
           8,
           kUnsigned,
           false},
    Family{{GL_R8, GL_RG8, GL_RGBA8, GL_ALPHA8, GL_LUMINANCE8, GL_LUMINANCE8_ALPHA8, GL_INTENSITY8},
           GL_UNSIGNED_BYTE,
           8,
           kUnsigned,
           false},
    Family{{GL_R16, GL_RG16, GL_RGBA16, GL_ALPHA16, GL_LUMINANCE16, GL_LUMINANCE16_ALPHA16, GL_INTENSITY16},
           GL_UNSIGNED_SHORT,
           16,
           kUnsigned,
           false},
    Family{FORMATS(16F, 16F_ARB), GL_HALF_FLOAT, 16, kFloat, false},
    Family{FORMATS(32F, 32F_ARB), GL_FLOAT, 32, kFloat, false},
    Family{FORMATS(8UI, 8UI_EXT), GL_UNSIGNED_BYTE, 8, kUnsigned, true},
    Family{FORMATS(16UI, 16UI_EXT), GL_UNSIGNED_SHORT, 16, kUnsigned, true},
    Family{FORMATS(32UI, 32UI_EXT), GL_UNSIGNED_INT, 32, kUnsigned, true},
    Family{FORMATS(8I, 8I_EXT), GL_BYTE, 8, kSigned, true},
    Family{FORMATS(16I, 16I_EXT), GL_SHORT, 16, kSigned, true},
    Family{FORMATS(32I, 32I_EXT), GL_INT, 32, kSigned, true},
};

}  // namespace

std::optional<TexelFormat> texelFormatOf(unsigned internalFormat) {
  for (const Family& family : kFamilies) {
    for (size_t column = 0; column < kColumns.size(); ++column) {
      if (family.internalFormats[column] != internalFormat) continue;
      const auto [count, layout, integerLayout] = kColumns[column];
      return TexelFormat{family.isInteger ? integerLayout : layout, family.type,
                         equalChannels(count, family.bits, family.kind), static_cast<size_t>(count * family.bits / 8),
                         column < kFirstLegacyColumn && &family != &kFamilies.front()};
    }
  }
  return std::nullopt;
}

}  // namespace vernier::interop::gl
