#include "interop/gl/image.h"

#include <algorithm>
#include <bit>
#include <map>

#include "interop/dmabuf/files.h"
#include "interop/gl/mesa.h"
#include "interop/gl/texture_calls.h"
#include "interop/routes.h"
#include "interop/staging.h"

namespace vernier::interop::gl {
namespace {

/// The application's texture or renderbuffer, as it was when it was registered.
struct Registered {
  /// Calls `body` with the object bound, once it is known to be the same.
  template <typename Outcome>
  Outcome whileBound(cudaError_t ifChanged, auto body) const {
    const Functions gl = TRY(currentFunctions());
    if (!exists(gl)) return fail(ifChanged, describe(), " was deleted, or is not in the current context");
    const ScopedBinding binding(gl, object.target, object.name);
    if (!binding.took() || LevelShape::of(gl, object.target, 0) != base) return changed(ifChanged);
    return body(gl);
  }

  bool exists(const Functions& gl) const {
    return (object.target == GL_RENDERBUFFER ? gl.IsRenderbuffer : gl.IsTexture)(object.name) != GL_FALSE;
  }
  std::string describe() const {
    return concat(object.target == GL_RENDERBUFFER ? "GL renderbuffer " : "GL texture ", object.name);
  }
  Error changed(cudaError_t code) const {
    return fail(code, describe(), " changed its size, format or storage while registered; register it again");
  }

  /// While it is bound. The levels end at the first that is missing or has another format.
  unsigned countLevels(const Functions& gl) const {
    if (object.target == GL_RENDERBUFFER || object.target == GL_TEXTURE_RECTANGLE) return 1;
    const int most =
        std::bit_width<unsigned>(std::max({base.width, base.height, object.target == GL_TEXTURE_3D ? base.depth : 1}));
    int count = 1;
    while (count < most && hasLevel(LevelShape::of(gl, object.target, count))) ++count;
    return count;
  }
  bool hasLevel(const LevelShape& level) const {
    return level.width != 0 && level.depth != 0 && level.internalFormat == base.internalFormat;
  }

  View viewOf(const LevelShape& shape, Storage storage, size_t pitch) const {
    unsigned flags = 0;
    if (object.target == GL_TEXTURE_2D_ARRAY) flags = cudaArrayLayered;
    if (object.target == GL_TEXTURE_CUBE_MAP) flags = cudaArrayCubemap;
    const size_t depth = flags != 0 || object.target == GL_TEXTURE_3D ? shape.depth : 0;
    return {std::move(storage),
            format.channels,
            {static_cast<size_t>(shape.width), static_cast<size_t>(shape.height), depth},
            flags,
            pitch,
            pitch * shape.height};
  }

  ObjectName object;
  LevelShape base;
  TexelFormat format;
  std::shared_ptr<const Importer> importer;
};

/// Kernels work in the image's own storage.
class ExportedImage final : public SharedObject {
 public:
  static Shared create(const Functions& gl, const Registered& image) {
    constexpr const char* kNoLayout =
        "the driver tells the layout only of an image with one layer, and of its levels only if it is tiled";
    const unsigned levels = image.countLevels(gl);
    if (image.base.depth != 1 || (levels != 1 && image.importer->isHost())) return failure(kNoLayout);
    if (!image.format.isStoredAsIs) return failure("the driver may store an unsized or legacy format in another form");
    ExportedObject exported = TRY(exportImage(gl, image));
    const ImageLayout& layout = exported.storage.layout;
    if (levels > (layout.kind == ImageLayout::Kind::Tiled ? layout.levels : 1)) return failure(kNoLayout);
    return std::make_unique<ExportedImage>(image, std::move(exported), levels);
  }

  ExportedImage(Registered image, ExportedObject exported, unsigned levels)
      : image_(std::move(image)), exported_(std::move(exported)), levels_(levels) {}

  Kind kind() const override { return Kind::Image; }
  Result<unsigned> viewCount() override { return levels_; }
  Status release(Access /*access*/) override { return {}; }

  Result<OwnedFd> acquire(Access /*access*/) override {
    const auto flush = [&](const Functions& gl) -> Result<OwnedFd> {
      OwnedFd fence = exported_.flush(gl);
      if (exported_.isCurrent(gl)) return fence;
      // The first glGenerateMipmap moves a texture, for one.
      Result<ExportedObject> renewed = exportImage(gl, image_);
      if (!renewed.ok() || renewed->storage.layout.levels < levels_)
        return image_.changed(cudaErrorMapBufferObjectFailed);
      exported_ = renewed.take();
      ++moves;
      return exported_.flush(gl);
    };
    return image_.whileBound<Result<OwnedFd>>(cudaErrorMapBufferObjectFailed, flush);
  }

  Result<View> view(unsigned level) override {
    if (level >= levels_)
      return fail(cudaErrorInvalidValue, image_.describe(), " had no level ", level, " when it was registered");
    Storage storage = exported_.storage;
    storage.layout.level = level;
    const LevelShape shape{std::max(image_.base.width >> level, 1), std::max(image_.base.height >> level, 1), 1};
    return image_.viewOf(shape, std::move(storage), exported_.pitch);
  }

 private:
  static Result<ExportedObject> exportImage(const Functions& gl, const Registered& image) {
    ExportedObject exported = TRY(ExportedObject::create(gl, image.object, *image.importer));
    if (image.object.target != GL_RENDERBUFFER) dropSamplerViews(gl, image.object.target);
    const dmabuf::ImageClaim claim{exported.modifier,
                                   0,
                                   exported.pitch,
                                   image.format.bytes,
                                   static_cast<size_t>(image.base.width),
                                   static_cast<size_t>(image.base.height)};
    exported.storage = TRY(dmabuf::imageIn(exported.storage, claim));
    return exported;
  }

  /// An export moves llvmpipe's storage, and a texture that is bound goes on reading the old one. Any change of the
  /// swizzle makes it look again.
  static void dropSamplerViews(const Functions& gl, GLenum target) {
    GLint red = 0;
    gl.GetTexParameteriv(target, GL_TEXTURE_SWIZZLE_R, &red);
    for (const GLint value : {red == GL_ZERO ? GL_ONE : GL_ZERO, red})
      gl.TexParameteri(target, GL_TEXTURE_SWIZZLE_R, value);
  }

  Registered image_;
  ExportedObject exported_;
  unsigned levels_;
};

/// Each level that is asked for gets linear memory, and GL copies the texels between the two. On the blit route that
/// memory is a GL buffer, so the copies are the GL device's work.
class CopiedImage final : public SharedObject {
 public:
  static Shared create(const Functions& gl, const Registered& image, bool throughBuffers) {
    if (image.object.target == GL_RENDERBUFFER && !gl.hasCopyImage())
      return fail(cudaErrorNotSupported, "a renderbuffer needs GL_ARB_copy_image or OpenGL ES 3.2");
    auto copied = std::make_unique<CopiedImage>(image, throughBuffers);
    TRY(copied->addLevel(gl, 0, image.base));
    return copied;
  }

  CopiedImage(Registered image, bool throughBuffers) : image_(std::move(image)), throughBuffers_(throughBuffers) {}

  Kind kind() const override { return Kind::Image; }

  Result<unsigned> viewCount() override {
    return image_.whileBound<Result<unsigned>>(cudaErrorMapBufferObjectFailed,
                                               [&](const Functions& gl) { return image_.countLevels(gl); });
  }

  Result<OwnedFd> acquire(Access access) override {
    access_ = access;
    return image_.whileBound<Result<OwnedFd>>(
        cudaErrorMapBufferObjectFailed, [&](const Functions& gl) -> Result<OwnedFd> {
          if (access.reads) TRY(moveLevels(gl, download, cudaErrorMapBufferObjectFailed));
          // Even with nothing to read: GL may still be copying the last frame out of a buffer.
          if (const std::optional<ExportedObject>& exported = levels_.at(0).exported) return exported->flush(gl);
          if (throughBuffers_) gl.Finish();
          return OwnedFd();
        });
  }

  Result<View> view(unsigned number) override {
    return image_.whileBound<Result<View>>(cudaErrorMapBufferObjectFailed, [&](const Functions& gl) -> Result<View> {
      if (!levels_.contains(number)) {
        if (number >= image_.countLevels(gl))
          return fail(cudaErrorInvalidValue, image_.describe(), " has no level ", number);
        TRY(addLevel(gl, number, LevelShape::of(gl, image_.object.target, static_cast<GLint>(number))));
      }
      Level& level = levels_.at(number);
      if (!level.isUsed) {
        if (access_.reads) TRY(download(gl, level.transfer));
        if (throughBuffers_) gl.Finish();
        level.isUsed = true;
      }
      return image_.viewOf(level.transfer.shape, level.storage, level.transfer.shape.width * image_.format.bytes);
    });
  }

  Status release(Access access) override {
    if (!access.writes) return {};
    return image_.whileBound<Status>(cudaErrorUnmapBufferObjectFailed, [&](const Functions& gl) {
      return moveLevels(gl, upload, cudaErrorUnmapBufferObjectFailed);
    });
  }

 private:
  struct Level {
    Transfer transfer;
    std::unique_ptr<OwnedName> buffer = nullptr;
    std::optional<ExportedObject> exported{};
    Storage storage{};
    bool isUsed = false;
  };

  Status moveLevels(const Functions& gl, Status (*move)(const Functions&, const Transfer&),
                    cudaError_t ifChanged) const {
    for (const auto& [number, level] : levels_) {
      if (LevelShape::of(gl, image_.object.target, level.transfer.level) != level.transfer.shape)
        return image_.changed(ifChanged);
      if (level.isUsed) TRY(move(gl, level.transfer));
    }
    return {};
  }

  Status addLevel(const Functions& gl, unsigned number, const LevelShape& shape) {
    Level level{
        {image_.object.target, image_.object.name, static_cast<GLint>(number), shape, image_.format, 0, nullptr}};
    const size_t bytes = image_.format.bytes * shape.width * shape.height * shape.depth;
    if (throughBuffers_) {
      TRY(shareNewBuffer(gl, level, static_cast<GLsizeiptr>(bytes)));
    } else {
      const Staging staging = TRY(Staging::allocate(bytes, *image_.importer));
      level.transfer.memory = staging.data;
      level.storage = staging.storage;
    }
    levels_.emplace(number, std::move(level));
    return {};
  }

  /// A GPU gets it as a DMABUF, and the CPU by a mapping that stays.
  Status shareNewBuffer(const Functions& gl, Level& level, GLsizeiptr bytes) const {
    level.buffer = std::make_unique<OwnedName>(gl, gl.GenBuffers, gl.DeleteBuffers);
    level.transfer.buffer = level.buffer->name();
    const ScopedBinding binding(gl, GL_PIXEL_PACK_BUFFER, level.transfer.buffer);
    if (!image_.importer->isHost()) {
      gl.BufferData(GL_PIXEL_PACK_BUFFER, bytes, nullptr, GL_STATIC_COPY);
      level.storage =
          level.exported
              .emplace(TRY(ExportedObject::create(gl, {GL_ARRAY_BUFFER, level.transfer.buffer}, *image_.importer)))
              .storage;
      return {};
    }
    if (!gl.hasBufferStorage()) return failure("the context lacks GL_ARB_buffer_storage");
    constexpr GLbitfield kAccess = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    (gl.isEmbedded ? gl.BufferStorageEXT : gl.BufferStorage)(GL_PIXEL_PACK_BUFFER, bytes, nullptr,
                                                             kAccess | GL_CLIENT_STORAGE_BIT);
    auto* mapping = static_cast<char*>(gl.MapBufferRange(GL_PIXEL_PACK_BUFFER, 0, bytes, kAccess));
    if (mapping == nullptr)
      return fail(cudaErrorMemoryAllocation, "the GL driver has no room for a buffer of ", bytes, " bytes");
    level.storage = TRY(image_.importer->pin({mapping, static_cast<size_t>(bytes)}));
    return {};
  }

  Registered image_;
  bool throughBuffers_;
  Access access_;
  std::map<unsigned, Level> levels_;
};

Status checkTarget(const Functions& gl, const Registered& image) {
  const auto [target, name] = image.object;
  const std::array<GLenum, 6> targets{GL_TEXTURE_2D,       GL_TEXTURE_RECTANGLE, GL_TEXTURE_3D,
                                      GL_TEXTURE_CUBE_MAP, GL_TEXTURE_2D_ARRAY,  GL_RENDERBUFFER};
  if (std::ranges::find(targets, target) == targets.end() || (gl.isEmbedded && target == GL_TEXTURE_RECTANGLE))
    return fail(cudaErrorInvalidValue, "0x", std::hex, target, " is not an image target");
  if (!image.exists(gl))
    return fail(cudaErrorInvalidValue, "there is no ", image.describe(), " in the current context");
  if (target == GL_RENDERBUFFER || hasTarget(gl, name, target)) return {};
  return fail(cudaErrorInvalidValue, image.describe(), " was not made for target 0x", std::hex, target);
}

}  // namespace

Shared shareImage(unsigned image, unsigned target, const Request& request) {
  const Functions gl = TRY(currentFunctions());
  Registered registered{{target, image}, {}, {}, request.importer};
  TRY(checkTarget(gl, registered));
  const ScopedBinding binding(gl, target, image);
  registered.base = LevelShape::of(gl, target, 0);
  if (!registered.hasLevel(registered.base) || registered.base.height == 0)
    return fail(cudaErrorInvalidValue, registered.describe(),
                " has no storage, or is not complete; call glTexImage2D or the like first");
  GLint samples = 0;
  if (target == GL_RENDERBUFFER) gl.GetRenderbufferParameteriv(target, GL_RENDERBUFFER_SAMPLES, &samples);
  if (samples > 0)
    return fail(cudaErrorInvalidValue, registered.describe(), " is multisampled; resolve it into one that is not");
  const std::optional<TexelFormat> format = texelFormatOf(registered.base.internalFormat);
  if (!format) {
    return fail(cudaErrorInvalidValue, registered.describe(), " has format 0x", std::hex,
                registered.base.internalFormat, "; use 1, 2 or 4 channels of 8, 16 or 32 bits, such as GL_RGBA8");
  }
  registered.format = *format;
  return takeBestRoute(request.wanted, "an image",
                       {{InteropRoute::Dmabuf, [&] { return ExportedImage::create(gl, registered); }},
                        {InteropRoute::Blit, [&] { return CopiedImage::create(gl, registered, true); }},
                        {InteropRoute::Staged, [&] { return CopiedImage::create(gl, registered, false); }}});
}

}  // namespace vernier::interop::gl
