#include "interop/gl/stored_format.h"

#include <sys/mman.h>

#include <array>
#include <cstring>
#include <numeric>

namespace vernier::interop::gl {
namespace {

/// How many channels an AMD descriptor reads, or 0 unless they come in the order of their addresses.
unsigned countOrderedChannels(const ImageLayout& layout) {
  constexpr unsigned kFirstChannel = 4;
  unsigned count = 0;
  for (unsigned output = 0; output < 4; ++output) {
    // Lower values are constants. Luminance reads one channel again and again.
    const unsigned source = layout.words[3] >> 3 * output & 7;
    if (source > kFirstChannel + count) return 0;
    if (source == kFirstChannel + count) ++count;
  }
  return count;
}

bool descriptorAgrees(const ImageLayout& layout, const TexelFormat& format) {
  const unsigned stored = countOrderedChannels(layout);
  // The descriptor of a view is that of the texture that it shows, whose channels may be of other sizes.
  if (format.storage == TexelFormat::Storage::AsIs) return stored != 0;
  const auto channelBytes = static_cast<unsigned>(format.channels.x / 8);
  const TexelCoding coding{static_cast<unsigned>(format.bytes / channelBytes), channelBytes, format.number};
  return stored == coding.channels && layout.generation != 0 &&
         layout.descriptorAt(nullptr, {coding, layout.shape})[1] == layout.words[1];
}

/// GL changes the first texels for a moment, and the CPU looks at what that has stored.
bool markerArrives(const Functions& gl, const RegisteredImage& image, const ExportedObject& exported) {
  constexpr size_t kMostBytes = 32;
  void* mapping = mmap(nullptr, kMostBytes, PROT_READ | PROT_WRITE, MAP_SHARED, exported.file(), 0);
  if (mapping == MAP_FAILED) return false;
  std::array<char, kMostBytes> original{};
  std::array<char, kMostBytes> marker{};
  std::memcpy(original.data(), mapping, kMostBytes);
  std::iota(marker.begin(), marker.end(), 0x11);
  const LevelShape corner{std::min(image.base.width, 2), 1, 1, image.base.internalFormat};
  const bool wasWritten =
      upload(gl, {image.object.target, image.object.name, 0, corner, image.format, 0, marker.data()}).ok();
  gl.Finish();
  const bool hasArrived = wasWritten && std::memcmp(mapping, marker.data(), corner.width * image.format.bytes) == 0;
  std::memcpy(mapping, original.data(), kMostBytes);
  munmap(mapping, kMostBytes);
  return hasArrived;
}

}  // namespace

bool isStoredAsHandedOut(const Functions& gl, const RegisteredImage& image, const ExportedObject& exported) {
  if (!gl.isSoftware()) return descriptorAgrees(exported.storage.layout, image.format);
  if (image.format.storage == TexelFormat::Storage::AsIs) return true;
  // OpenGL ES may refuse the marker's type, and a renderbuffer is written whole.
  return !gl.isEmbedded && image.object.target != GL_RENDERBUFFER && markerArrives(gl, image, exported);
}

}  // namespace vernier::interop::gl
