#include "interop/gl/formats.h"

#include <GL/gl.h>

#include <algorithm>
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

using Number = TexelCoding::Number;
using Stored = TexelFormat::Storage;

/// An internal format that is handed out as another is.
struct Alias {
  GLenum internalFormat;
  GLenum like;
  Stored storage;
  bool isSrgb;
};

constexpr GLenum kSr8 = 0x8fbd;
constexpr GLenum kSrg8 = 0x8fbe;

/// The numbers are OpenGL 1.0's way to ask for so many channels. GL moves sRGB without decoding it.
constexpr std::array kAliases{
    Alias{1, GL_LUMINANCE, Stored::DriversChoice, false},
    Alias{2, GL_LUMINANCE_ALPHA, Stored::DriversChoice, false},
    Alias{3, GL_RGBA8, Stored::Different, false},
    Alias{4, GL_RGBA8, Stored::DriversChoice, false},
    Alias{GL_RGB, GL_RGBA8, Stored::Different, false},
    Alias{GL_RGB8, GL_RGBA8, Stored::Different, false},
    Alias{GL_SRGB, GL_RGBA8, Stored::Different, true},
    Alias{GL_SRGB8, GL_RGBA8, Stored::Different, true},
    Alias{GL_SRGB_ALPHA, GL_RGBA8, Stored::DriversChoice, true},
    Alias{GL_SRGB8_ALPHA8, GL_RGBA8, Stored::AsIs, true},
    Alias{kSr8, GL_R8, Stored::DriversChoice, true},
    Alias{kSrg8, GL_RG8, Stored::DriversChoice, true},
    Alias{GL_SLUMINANCE, GL_LUMINANCE8, Stored::DriversChoice, true},
    Alias{GL_SLUMINANCE8, GL_LUMINANCE8, Stored::DriversChoice, true},
    Alias{GL_SLUMINANCE_ALPHA, GL_LUMINANCE8_ALPHA8, Stored::DriversChoice, true},
    Alias{GL_SLUMINANCE8_ALPHA8, GL_LUMINANCE8_ALPHA8, Stored::DriversChoice, true},
};

std::optional<TexelFormat> formatInFamily(GLenum internalFormat) {
  for (const Family& family : kFamilies) {
    for (size_t column = 0; column < kColumns.size(); ++column) {
      if (family.internalFormats[column] != internalFormat) continue;
      const auto [count, layout, integerLayout] = kColumns[column];
      const Number whole = family.kind == kSigned ? Number::Signed : Number::Unsigned;
      const Number real = family.kind == kFloat ? Number::Float : Number::Unit;
      return TexelFormat{
          family.isInteger ? integerLayout : layout,
          family.type,
          equalChannels(count, family.bits, family.kind),
          static_cast<size_t>(count * family.bits / 8),
          column < kFirstLegacyColumn && &family != &kFamilies.front() ? Stored::AsIs : Stored::DriversChoice,
          family.isInteger ? whole : real};
    }
  }
  return std::nullopt;
}

TexelFormat packedWord(GLenum layout, GLenum type) {
  return {layout, type, equalChannels(1, 32, kUnsigned), 4, Stored::AsIs, Number::Unsigned};
}

TexelFormat depthAs(GLenum type, bool hasStencil = false) {
  const int bits = type == GL_UNSIGNED_SHORT ? 16 : 32;
  return {GL_DEPTH_COMPONENT,
          type,
          equalChannels(1, bits, type == GL_FLOAT ? kFloat : kUnsigned),
          static_cast<size_t>(bits / 8),
          Stored::Different,
          type == GL_FLOAT ? Number::Float : Number::Unit,
          hasStencil};
}

}  // namespace

bool TexelFormat::hasDepth() const { return layout == GL_DEPTH_COMPONENT; }

std::optional<TexelFormat> texelFormatOf(unsigned internalFormat, bool isEmbedded) {
  switch (internalFormat) {
    case GL_RGB10_A2: return packedWord(GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV);
    case GL_RGB10_A2UI: return packedWord(GL_RGBA_INTEGER, GL_UNSIGNED_INT_2_10_10_10_REV);
    case GL_R11F_G11F_B10F: return packedWord(GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV);
    case GL_DEPTH_COMPONENT16: return depthAs(GL_UNSIGNED_SHORT);
    case GL_DEPTH_COMPONENT32: return depthAs(GL_UNSIGNED_INT);
    case GL_DEPTH_COMPONENT32F: return depthAs(GL_FLOAT);
    // OpenGL ES converts no depth, and writes none without its stencil.
    case GL_DEPTH_COMPONENT:
    case GL_DEPTH_COMPONENT24: return depthAs(isEmbedded ? GL_UNSIGNED_INT : GL_FLOAT);
    case GL_DEPTH_STENCIL:
    case GL_DEPTH24_STENCIL8:
    case GL_DEPTH32F_STENCIL8: return isEmbedded ? std::nullopt : std::optional(depthAs(GL_FLOAT, true));
    default: break;
  }
  const auto* alias = std::ranges::find(kAliases, internalFormat, &Alias::internalFormat);
  std::optional<TexelFormat> format = formatInFamily(alias != kAliases.end() ? alias->like : internalFormat);
  if (format && alias != kAliases.end()) {
    format->storage = alias->storage;
    if (alias->isSrgb) format->number = Number::Srgb;
  }
  return format;
}

}  // namespace vernier::interop::gl
