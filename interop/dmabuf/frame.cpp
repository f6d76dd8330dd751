#include "interop/dmabuf/frame.h"

#include <drm_fourcc.h>

#include <algorithm>

#include "common/arithmetic.h"
#include "common/system/kept_descriptor.h"
#include "common/system/sync_file.h"
#include "interop/dmabuf/copied_planes.h"
#include "interop/dmabuf/files.h"
#include "interop/dmabuf/formats.h"

namespace vernier::interop::dmabuf {
namespace {

/// Owns a descriptor and an import of each DMABUF that the planes lie in. It needs no graphics context. One thread at a
/// time may call it.
class Frame final : public SharedObject {
 public:
  Frame(int colours, const Request& request) : colours_(colours), request_(request) { reason = "nothing is copied"; }

  Kind kind() const override { return Kind::Frame; }
  int colourFormat() const override { return colours_; }
  Result<unsigned> viewCount() override { return static_cast<unsigned>(planes_.size()); }
  Mirror* mirror() override { return route == InteropRoute::Staged ? &copies_ : nullptr; }
  Status release() override { return copies_.reconcile(); }

  Result<View> view(unsigned index) override {
    if (index < planes_.size()) return planes_[index];
    return fail(cudaErrorInvalidValue, "plane {} was asked for, and the frame's last is {}", index, planes_.size() - 1);
  }

  /// The last file's fence is left to the stream. Planes nearly always share one.
  Result<OwnedFd> acquire() override {
    OwnedFd fence;
    for (const File& file : files_) {
      awaitSyncFile(fence, -1);
      fence = file.isCopied ? OwnedFd() : pendingWork(file.fd.get());
      if (!fence.valid()) awaitPendingWork(file.fd.get());
    }
    TRY(copies_.reconcile());
    return fence;
  }

  /// `narrow` finds the plane in the whole of the DMABUF.
  Status add(int fd, View plane, auto narrow) {
    const File& file = *TRY(open(fd));
    plane.storage = TRY(narrow(file.whole));
    if (file.isCopied) {
      plane.storage = TRY(copies_.add(file.fd.get(), plane.storage, *request_.importer));
    } else if (overlapsAnother(plane.storage)) {
      // Two allocations cannot share an address, and the rows of two planes may alternate.
      plane.storage = TRY(narrow(TRY(request_.importer->import(fd))));
    }
    planes_.push_back(std::move(plane));
    return {};
  }

 private:
  struct File {
    OwnedFd fd;
    /// As the CPU sees it if it is copied, and otherwise as kernels do.
    Storage whole;
    bool isCopied;
  };

  bool overlapsAnother(const Storage& plane) const {
    return std::ranges::any_of(planes_, [&](const View& other) {
      return plane.address < other.storage.address + other.storage.bytes &&
             other.storage.address < plane.address + plane.bytes;
    });
  }

  /// Planes that share a buffer share its import.
  Result<const File*> open(int fd) {
    for (const File& file : files_) {
      if (identityOf(file.fd.get()) == identityOf(fd)) return &file;
    }
    Result<Storage> whole = request_.importer->import(fd);
    const bool isCopied =
        !whole.ok() && whole.error().code == cudaErrorNotSupported && request_.wanted != InteropRoute::Dmabuf;
    if (isCopied) {
      route = InteropRoute::Staged;
      reason = formatted("not dmabuf, because {}", whole.error().message);
      whole = request_.importer->mapOnHost(fd);
    }
    Storage storage = TRY(std::move(whole));
    OwnedFd kept = keepDescriptor(fd);
    if (!kept.valid())
      return fail(cudaErrorOperatingSystem, "cannot keep file descriptor {}: {}", fd, lastSystemError());
    return &files_.emplace_back(std::move(kept), std::move(storage), isCopied);
  }

  int colours_;
  Request request_;
  std::vector<File> files_;
  CopiedPlanes copies_{copiedBytes};
  std::vector<View> planes_;
};

Shared shareBytes(const scaleDmabufPlane& plane, const Request& request) {
  auto frame = std::make_unique<Frame>(-1, request);
  TRY(frame->add(plane.fd, {}, [&](Storage storage) -> Result<Storage> {
    if (storage.layout.kind == ImageLayout::Kind::Compressed)
      return fail(cudaErrorNotSupported, "the DMABUF holds a compressed image");
    if (plane.offset >= storage.bytes)
      return fail(cudaErrorInvalidValue, "offset {} is past a DMABUF of {} bytes", plane.offset, storage.bytes);
    storage.address += plane.offset;
    storage.bytes -= plane.offset;
    storage.layout = {};
    return storage;
  }));
  return frame;
}

/// The modifier overrules the buffer's metadata, which describes one plane at most, but it cannot tell of levels or
/// layers. Those lie among the texels of the first.
Result<Storage> tiledPlaneIn(Storage whole, const ImageClaim& claim, const ImageLayout& layout) {
  const ImageLayout& described = whole.layout;
  if (described.kind == ImageLayout::Kind::Compressed || described.levels > 1 || described.depth > 1)
    return imageIn(whole, claim);
  if (whole.isPinned)
    return fail(cudaErrorNotSupported, "a tiled plane has to be in a DMABUF that the GPU's driver can import");
  TRY(checkTiledStart(layout, claim.offset));
  const size_t bytes = layout.leastBytes(claim.texelBytes);
  if (!fitsWithin(claim.offset, bytes, whole.bytes))
    return fail(cudaErrorInvalidValue, "the tiled plane needs {} bytes at offset {}, and the DMABUF has {}", bytes,
                claim.offset, whole.bytes);
  whole.address += claim.offset;
  whole.bytes = bytes;
  whole.layout = layout;
  return whole;
}

ImageClaim claimOf(const scaleDmabufDesc& description, const FrameFormat& format, unsigned plane) {
  const cudaExtent extent = format.extentOf(plane, description.width, description.height);
  const size_t texelBytes = format.channels[plane] * format.bits / 8;
  const scaleDmabufPlane& place = description.planes[plane];
  return {description.modifier, place.offset, place.pitch, texelBytes, extent.width, extent.height};
}

/// Nothing if the plane is linear, or if only its buffer's metadata can tell.
Result<std::optional<ImageLayout>> tilingOf(const ImageClaim& claim, const FrameFormat& format,
                                            const Importer& importer) {
  if (claim.modifier == DRM_FORMAT_MOD_LINEAR || claim.modifier == DRM_FORMAT_MOD_INVALID)
    return std::optional<ImageLayout>();
  // Drivers differ on whether its tiles are of pixels or of pairs.
  if (format.isPaired()) return fail(cudaErrorNotSupported, "a packed YUV frame has to be linear");
  ImageLayout::Plane plane{claim.modifier, static_cast<uint32_t>(claim.width), static_cast<uint32_t>(claim.height),
                           claim.texelBytes, claim.pitch};
  Result<ImageLayout> layout = importer.layoutOf(plane);
  // gfx10 has its own form of this mode for texels of four bytes. Mesa offers the mode by a format's first plane, and
  // so gives the chroma of P010 that form under gfx9's name.
  constexpr uint64_t kDisplay = AMD_FMT_MOD | AMD_FMT_MOD_SET(TILE, AMD_FMT_MOD_TILE_GFX9_64K_D);
  if (!layout.ok() && layout.error().code == cudaErrorNotSupported && format.planeCount() > 1 &&
      claim.texelBytes == 4 && plane.modifier == (kDisplay | AMD_FMT_MOD_TILE_VER_GFX9)) {
    plane.modifier = kDisplay | AMD_FMT_MOD_TILE_VER_GFX10;
    layout = importer.layoutOf(plane);
  }
  return std::optional(TRY(std::move(layout)));
}

}  // namespace

Shared shareFrame(const scaleDmabufDesc& description, const Request& request) {
  if (description.fourcc == 0) return shareBytes(description.planes[0], request);
  const FrameFormat format = TRY(FrameFormat::find(description.fourcc));
  const auto [maxWidth, maxHeight] = request.importer->properties().maxSurface2D;
  if (description.width - 1 >= static_cast<unsigned>(maxWidth) ||
      description.height - 1 >= static_cast<unsigned>(maxHeight))
    return fail(cudaErrorInvalidValue, "a frame cannot be {} by {}", description.width, description.height);
  if (description.planeCount != format.planeCount()) {
    // Compression adds planes, and is then the better thing to be told of.
    TRY(tilingOf(claimOf(description, format, 0), format, *request.importer));
    return fail(cudaErrorInvalidValue, "the format has {} planes, and {} were given", format.planeCount(),
                description.planeCount);
  }

  auto frame = std::make_unique<Frame>(format.colours, request);
  for (unsigned index = 0; index < format.planeCount(); ++index) {
    const ImageClaim claim = claimOf(description, format, index);
    const std::optional<ImageLayout> tiling = TRY(tilingOf(claim, format, *request.importer));
    const View plane{{}, format.texelOf(index), {claim.width, claim.height, 0}, 0, claim.pitch};
    TRY(frame->add(description.planes[index].fd, plane, [&](const Storage& whole) {
      return tiling ? tiledPlaneIn(whole, claim, *tiling) : imageIn(whole, claim);
    }));
  }
  return frame;
}

}  // namespace vernier::interop::dmabuf
