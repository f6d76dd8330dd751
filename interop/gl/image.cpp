#include "interop/gl/image.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <utility>

#include "interop/gl/formats.h"
#include "interop/gl/functions.h"
#include "interop/routes.h"
#include "interop/staging.h"

namespace vernier::interop::gl {
namespace {

/// Sets tightly packed rows for one scope, and then puts back the application's settings.
class ScopedPixelStore {
 public:
  explicit ScopedPixelStore(const Functions& gl) : gl_(gl) {
    for (size_t index = 0; index < kSettings.size(); ++index) {
      const GLenum setting = kSettings[index];
      previous_[index] = gl_.integer(setting);
      gl_.PixelStorei(setting, setting == GL_PACK_ALIGNMENT || setting == GL_UNPACK_ALIGNMENT ? 1 : 0);
    }
  }
  ~ScopedPixelStore() {
    for (size_t index = 0; index < kSettings.size(); ++index) gl_.PixelStorei(kSettings[index], previous_[index]);
  }

 private:
  static constexpr std::array<GLenum, 10> kSettings{
      GL_PACK_ALIGNMENT,   GL_PACK_ROW_LENGTH,   GL_PACK_SKIP_ROWS,   GL_PACK_SKIP_PIXELS,   GL_PACK_SWAP_BYTES,
      GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SWAP_BYTES};

  const Functions& gl_;
  std::array<GLint, kSettings.size()> previous_{};
};

struct LevelShape {
  /// Of the texture that is bound to `target`.
  static LevelShape of(const Functions& gl, GLenum target, GLint level) {
    LevelShape shape;
    gl.GetTexLevelParameteriv(target, level, GL_TEXTURE_WIDTH, &shape.width);
    gl.GetTexLevelParameteriv(target, level, GL_TEXTURE_HEIGHT, &shape.height);
    gl.GetTexLevelParameteriv(target, level, GL_TEXTURE_INTERNAL_FORMAT, &shape.internalFormat);
    return shape;
  }
  bool operator==(const LevelShape&) const = default;

  GLint width = 0;
  GLint height = 0;
  GLint internalFormat = 0;
};

/// Each level that is asked for gets linear memory, and GL copies the texels between the two. On the blit route that
/// memory is a GL buffer which stays mapped, so the copies are the GL device's work.
class Texture final : public SharedObject {
 public:
  Texture(RouteChoice choice, const Functions& gl, GLuint name, GLenum target, LevelShape base, TexelFormat format)
      : SharedObject(choice.route, std::move(choice.reason)),
        context_(gl.context),
        name_(name),
        target_(target),
        base_(base),
        format_(format) {}

  ~Texture() override {
    // In another context the same names could be someone else's buffers. Ours then go when their context does.
    const Result<Functions> gl = currentFunctions();
    if (!gl.ok() || gl->context != context_) return;
    for (const auto& [number, level] : levels_) gl->DeleteBuffers(1, &level.buffer);
  }

  bool isImage() const override { return true; }

  Status acquire(Access access) override {
    access_ = access;
    return whileBound(cudaErrorMapBufferObjectFailed, [&](const Functions& gl) -> Status {
      for (const auto& [number, level] : levels_) download(gl, number, level);
      return {};
    });
  }

  Result<View> view(unsigned number) override {
    TRY(whileBound(cudaErrorMapBufferObjectFailed, [&](const Functions& gl) { return addLevel(gl, number); }));
    const Level& level = levels_.at(static_cast<GLint>(number));
    const auto width = static_cast<size_t>(level.shape.width);
    return View{
        level.address,        bytesOf(level.shape), format_.channels, width, static_cast<size_t>(level.shape.height),
        width * format_.bytes};
  }

  Status release(Access access) override {
    if (!access.writes) return {};
    return whileBound(cudaErrorUnmapBufferObjectFailed, [&](const Functions& gl) -> Status {
      for (const auto& [number, level] : levels_) {
        const ScopedBinding source(gl, GL_PIXEL_UNPACK_BUFFER, level.buffer);
        gl.TexSubImage2D(target_, number, 0, 0, level.shape.width, level.shape.height, format_.layout, format_.type,
                         level.staging.get());
      }
      return {};
    });
  }

 private:
  /// It has a buffer or staging memory. To GL the other, 0 or null, means "no buffer" or "offset 0".
  struct Level {
    LevelShape shape;
    GLuint buffer = 0;
    Staging staging{nullptr, std::free};
    char* address = nullptr;
  };

  size_t bytesOf(const LevelShape& shape) const { return format_.bytes * shape.width * shape.height; }

  template <typename Body>
  Status whileBound(cudaError_t ifChanged, Body body) {
    const Functions gl = TRY(currentFunctions());
    if (gl.IsTexture(name_) == GL_FALSE)
      return fail(ifChanged, "GL texture ", name_, " was deleted, or is not in the current context");
    const ScopedBinding binding(gl, target_, name_);
    const auto changed = [&](const auto& entry) {
      return LevelShape::of(gl, target_, entry.first) != entry.second.shape;
    };
    if (!binding.took() || LevelShape::of(gl, target_, 0) != base_ || std::ranges::any_of(levels_, changed)) {
      return fail(ifChanged, "GL texture ", name_, " changed its size or format while registered; register it again");
    }
    const ScopedPixelStore packing(gl);
    return body(gl);
  }

  Status addLevel(const Functions& gl, unsigned number) {
    const auto levelCount =
        target_ == GL_TEXTURE_2D ? std::bit_width(static_cast<unsigned>(std::max(base_.width, base_.height))) : 1;
    const auto index = static_cast<GLint>(number);
    if (levels_.contains(index)) return {};
    Level level{std::cmp_less(number, levelCount) ? LevelShape::of(gl, target_, index) : LevelShape()};
    if (level.shape.width == 0 || level.shape.internalFormat != base_.internalFormat) {
      return fail(cudaErrorInvalidValue, "GL texture ", name_, " has no level ", number);
    }
    TRY(route() == InteropRoute::Blit ? createBuffer(gl, level) : createStaging(level));
    download(gl, index, levels_.emplace(index, std::move(level)).first->second);
    return {};
  }

  Status createBuffer(const Functions& gl, Level& level) const {
    constexpr GLbitfield kAccess = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    const auto bytes = static_cast<GLsizeiptr>(bytesOf(level.shape));
    gl.GenBuffers(1, &level.buffer);
    const ScopedBinding binding(gl, GL_PIXEL_PACK_BUFFER, level.buffer);
    gl.BufferStorage(GL_PIXEL_PACK_BUFFER, bytes, nullptr, kAccess | GL_CLIENT_STORAGE_BIT);
    level.address = static_cast<char*>(gl.MapBufferRange(GL_PIXEL_PACK_BUFFER, 0, bytes, kAccess));
    if (level.address != nullptr) return {};
    gl.DeleteBuffers(1, &level.buffer);
    return fail(cudaErrorMemoryAllocation, "the GL driver has no room for a buffer of ", bytes, " bytes");
  }

  Status createStaging(Level& level) const {
    level.staging = TRY(allocateStaging(bytesOf(level.shape)));
    level.address = level.staging.get();
    return {};
  }

  void download(const Functions& gl, GLint number, const Level& level) const {
    if (access_.reads) {
      const ScopedBinding destination(gl, GL_PIXEL_PACK_BUFFER, level.buffer);
      gl.GetTexImage(target_, number, format_.layout, format_.type, level.staging.get());
    }
    // Even with nothing to read: GL may still be copying the last frame out of the buffer.
    if (level.buffer != 0) gl.Finish();
  }

  const void* context_;
  GLuint name_;
  GLenum target_;
  LevelShape base_;
  TexelFormat format_;
  Access access_;
  std::map<GLint, Level> levels_;
};

Status checkTarget(const Functions& gl, GLuint image, GLenum target) {
  if (target == GL_TEXTURE_3D || target == GL_TEXTURE_CUBE_MAP || target == GL_TEXTURE_2D_ARRAY ||
      target == GL_RENDERBUFFER) {
    return fail(cudaErrorNotSupported, "target 0x", std::hex, target,
                " is not supported yet; GL_TEXTURE_2D and GL_TEXTURE_RECTANGLE are");
  }
  if (target != GL_TEXTURE_2D && target != GL_TEXTURE_RECTANGLE)
    return fail(cudaErrorInvalidValue, "0x", std::hex, target, " is not an image target");
  if (gl.IsTexture(image) == GL_FALSE)
    return fail(cudaErrorInvalidValue, image, " is not a texture in the current GL context");
  if (hasTarget(gl, image, target)) return {};
  return fail(cudaErrorInvalidValue, "GL texture ", image, " was not made for target 0x", std::hex, target);
}

}  // namespace

Result<std::unique_ptr<SharedObject>> shareImage(unsigned image, unsigned target, Request request) {
  const Functions gl = TRY(currentFunctions());
  TRY(checkTarget(gl, image, target));
  const ScopedBinding binding(gl, target, image);
  const LevelShape base = LevelShape::of(gl, target, 0);
  if (base.width == 0 || base.height == 0)
    return fail(cudaErrorInvalidValue, "GL texture ", image, " has no storage; call glTexImage2D first");
  const std::optional<TexelFormat> format = texelFormatOf(base.internalFormat);
  if (!format) {
    return fail(cudaErrorInvalidValue, "GL texture ", image, " has format 0x", std::hex, base.internalFormat,
                "; use 1, 2 or 4 channels of 8, 16 or 32 bits, such as GL_RGBA8");
  }

  const char* whyNoBlit = gl.has(44, "GL_ARB_buffer_storage") ? "" : "the context lacks GL_ARB_buffer_storage";
  RouteChoice choice = TRY(chooseRoute(request.wanted, "an image",
                                       {{InteropRoute::Dmabuf, kNoDmabufRoute},
                                        {InteropRoute::Blit, request.forHost ? whyNoBlit : kNotOnGpu},
                                        {InteropRoute::Staged, ""}}));
  return std::make_unique<Texture>(std::move(choice), gl, image, target, base, *format);
}

}  // namespace vernier::interop::gl
