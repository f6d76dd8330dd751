#include "interop/gl/image.h"

#include <algorithm>

#include "interop/dmabuf/files.h"
#include "interop/gl/copied_image.h"
#include "interop/routes.h"

namespace vernier::interop::gl {
namespace {

/// Kernels work in the image's own storage.
class ExportedImage final : public SharedObject {
 public:
  static Shared create(const Functions& gl, const RegisteredImage& image) {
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

  ExportedImage(RegisteredImage image, ExportedObject exported, unsigned levels)
      : image_(std::move(image)), exported_(std::move(exported)), levels_(levels) {}

  Kind kind() const override { return Kind::Image; }
  Result<unsigned> viewCount() override { return levels_; }
  Status release() override { return {}; }
  const void* currentContext() const override { return gl::currentContext(); }

  Result<OwnedFd> acquire() override {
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
  static Result<ExportedObject> exportImage(const Functions& gl, const RegisteredImage& image) {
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

  RegisteredImage image_;
  ExportedObject exported_;
  unsigned levels_;
};

Status checkTarget(const Functions& gl, const RegisteredImage& image) {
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
  RegisteredImage registered{{target, image}, {}, {}, request.importer};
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
                        {InteropRoute::Blit, [&] { return shareByCopying(gl, registered, true); }},
                        {InteropRoute::Staged, [&] { return shareByCopying(gl, registered, false); }}});
}

}  // namespace vernier::interop::gl
