#include "interop/dmabuf/frame.h"

#include <cuda_egl_interop.h>
#include <drm_fourcc.h>

#include <algorithm>

#include "common/arithmetic.h"
#include "common/kept_descriptor.h"
#include "common/sync_file.h"
#include "interop/channels.h"
#include "interop/dmabuf/files.h"

namespace vernier::interop::dmabuf {
namespace {

struct FrameFormat {
  uint32_t fourcc;
  cudaEglColorFormat colours;
  int bits;
  /// Of each plane.
  std::array<int, 3> channels;
  /// By how much the planes after the first are narrower and lower.
  std::array<unsigned, 2> divisors{1, 1};
  cudaChannelFormatKind kind = cudaChannelFormatKindUnsigned;
};

constexpr FrameFormat kFormats[] = {
    {DRM_FORMAT_R8, cudaEglColorFormatR, 8, {1}},
    {DRM_FORMAT_R16, cudaEglColorFormatR, 16, {1}},
    {DRM_FORMAT_GR88, cudaEglColorFormatRG, 8, {2}},
    {DRM_FORMAT_GR1616, cudaEglColorFormatRG, 16, {2}},
    {DRM_FORMAT_ARGB8888, cudaEglColorFormatARGB, 8, {4}},
    {DRM_FORMAT_XRGB8888, cudaEglColorFormatARGB, 8, {4}},
    {DRM_FORMAT_ABGR8888, cudaEglColorFormatABGR, 8, {4}},
    {DRM_FORMAT_XBGR8888, cudaEglColorFormatABGR, 8, {4}},
    {DRM_FORMAT_RGBA8888, cudaEglColorFormatRGBA, 8, {4}},
    {DRM_FORMAT_BGRA8888, cudaEglColorFormatBGRA, 8, {4}},
    {DRM_FORMAT_ABGR16161616, cudaEglColorFormatABGR, 16, {4}},
    {DRM_FORMAT_ABGR16161616F, cudaEglColorFormatABGR, 16, {4}, {1, 1}, cudaChannelFormatKindFloat},
    {DRM_FORMAT_NV12, cudaEglColorFormatYUV420SemiPlanar, 8, {1, 2}, {2, 2}},
    {DRM_FORMAT_NV21, cudaEglColorFormatYVU420SemiPlanar, 8, {1, 2}, {2, 2}},
    {DRM_FORMAT_NV16, cudaEglColorFormatYUV422SemiPlanar, 8, {1, 2}, {2, 1}},
    {DRM_FORMAT_NV24, cudaEglColorFormatYUV444SemiPlanar, 8, {1, 2}},
    {DRM_FORMAT_P010, cudaEglColorFormatY10V10U10_420SemiPlanar, 16, {1, 2}, {2, 2}},
    {DRM_FORMAT_YUV420, cudaEglColorFormatYUV420Planar, 8, {1, 1, 1}, {2, 2}},
    {DRM_FORMAT_YUV422, cudaEglColorFormatYUV422Planar, 8, {1, 1, 1}, {2, 1}},
    {DRM_FORMAT_YUV444, cudaEglColorFormatYUV444Planar, 8, {1, 1, 1}},
};

class Frame final : public SharedObject {
 public:
  explicit Frame(int colours) : colours_(colours) { reason = "nothing is copied"; }

  Kind kind() const override { return Kind::Frame; }
  int colourFormat() const override { return colours_; }
  Result<unsigned> viewCount() override { return static_cast<unsigned>(planes_.size()); }
  Status release() override { return {}; }

  Result<View> view(unsigned index) override {
    if (index < planes_.size()) return planes_[index];
    return fail(cudaErrorInvalidValue, "plane ", index, " was asked for, and the frame's last is ", planes_.size() - 1);
  }

  /// The last file's fence is left to the stream. Planes nearly always share one.
  Result<OwnedFd> acquire() override {
    OwnedFd fence;
    for (const OwnedFd& file : files_) {
      awaitSyncFile(fence, -1);
      fence = pendingWork(file.get());
      if (!fence.valid()) awaitPendingWork(file.get());
    }
    return fence;
  }

  Status add(int fd, View plane) {
    if (files_.empty() || identityOf(files_.back().get()) != identityOf(fd)) {
      if (!files_.emplace_back(keepDescriptor(fd)).valid())
        return fail(cudaErrorOperatingSystem, "cannot keep file descriptor ", fd, ": ", lastSystemError());
    }
    planes_.push_back(std::move(plane));
    return {};
  }

 private:
  int colours_;
  std::vector<OwnedFd> files_;
  std::vector<View> planes_;
};

Shared shareBytes(const scaleDmabufPlane& plane, const Importer& importer) {
  Storage storage = TRY(importer.import(plane.fd));
  if (storage.layout.kind == ImageLayout::Kind::Compressed)
    return fail(cudaErrorNotSupported, "the DMABUF holds a compressed image");
  if (plane.offset >= storage.bytes)
    return fail(cudaErrorInvalidValue, "offset ", plane.offset, " is past a DMABUF of ", storage.bytes, " bytes");
  auto frame = std::make_unique<Frame>(-1);
  TRY(frame->add(plane.fd,
                 {{storage.owner, storage.address + plane.offset, storage.bytes - plane.offset, storage.isPinned}}));
  return frame;
}

}  // namespace

Shared shareFrame(const scaleDmabufDesc& description, const Request& request) {
  if (description.fourcc == 0) return shareBytes(description.planes[0], *request.importer);
  const auto* format = std::ranges::find(kFormats, description.fourcc, &FrameFormat::fourcc);
  if (format == std::end(kFormats))
    return fail(cudaErrorNotSupported, "fourcc 0x", std::hex, description.fourcc,
                " has no CUDA format; register the bytes with a fourcc of 0");
  const auto planes =
      static_cast<unsigned>(std::ranges::count_if(format->channels, [](int count) { return count != 0; }));
  if (description.planeCount != planes)
    return fail(cudaErrorInvalidValue, "the format has ", planes, " planes, and ", description.planeCount,
                " were given");
  const auto [maxWidth, maxHeight] = request.importer->properties().maxSurface2D;
  if (description.width - 1 >= static_cast<unsigned>(maxWidth) ||
      description.height - 1 >= static_cast<unsigned>(maxHeight))
    return fail(cudaErrorInvalidValue, "a frame cannot be ", description.width, " by ", description.height);

  auto frame = std::make_unique<Frame>(format->colours);
  for (unsigned index = 0; index < planes; ++index) {
    const auto [fd, offset, pitch] = description.planes[index];
    const int channels = format->channels[index];
    const int bits = format->bits;
    const size_t width = divideRoundingUp(description.width, index > 0 ? format->divisors[0] : 1);
    const size_t height = divideRoundingUp(description.height, index > 0 ? format->divisors[1] : 1);
    const ImageClaim claim{
        description.modifier, offset, pitch, static_cast<size_t>(channels * bits / 8), width, height};
    const cudaChannelFormatDesc texel = equalChannels(channels, bits, format->kind);
    TRY(frame->add(fd, {TRY(imageIn(TRY(request.importer->import(fd)), claim)), texel, {width, height, 0}, 0, pitch}));
  }
  return frame;
}

}  // namespace vernier::interop::dmabuf
