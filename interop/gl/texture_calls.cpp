#include "interop/gl/texture_calls.h"

#include <array>
#include <bit>
#include <utility>
#include <vector>

namespace vernier::interop::gl {
namespace {

constexpr GLint kFaces = 6;

/// Sets tightly packed rows for one scope, and then puts back the application's settings.
class ScopedPixelStore {
 public:
  explicit ScopedPixelStore(const Functions& gl) : gl_(gl) {
    for (const GLenum setting : {GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT}) set(setting, 1);
    for (const GLenum setting :
         {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS,
          GL_UNPACK_SKIP_PIXELS, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES}) {
      set(setting, 0);
    }
    if (gl.isEmbedded) return;
    for (const GLenum setting : {GL_PACK_SWAP_BYTES, GL_UNPACK_SWAP_BYTES, GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_IMAGES})
      set(setting, 0);
  }
  ~ScopedPixelStore() {
    for (const auto& [setting, value] : previous_) gl_.PixelStorei(setting, value);
  }

 private:
  void set(GLenum setting, GLint value) {
    previous_.emplace_back(setting, gl_.integer(setting));
    gl_.PixelStorei(setting, value);
  }

  const Functions& gl_;
  std::vector<std::pair<GLenum, GLint>> previous_;
};

bool hasDepth(GLenum target) { return target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY; }

GLenum faceTarget(GLenum target, GLint slice) {
  return target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + slice : target;
}

void* sliceOf(const Transfer& transfer, GLint slice) {
  return reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(transfer.memory) +
                                 transfer.format.bytes * transfer.shape.width * transfer.shape.height * slice);
}

/// Of the framebuffer that is bound. Four channels can be read at the usual widths, and anything else if the driver
/// likes.
bool canRead(const Functions& gl, const TexelFormat& format) {
  const bool usual = format.layout == GL_RGBA ? format.type != GL_HALF_FLOAT
                                              : format.layout == GL_RGBA_INTEGER && format.channels.x == 32;
  return usual || (std::cmp_equal(gl.integer(GL_IMPLEMENTATION_COLOR_READ_FORMAT), format.layout) &&
                   std::cmp_equal(gl.integer(GL_IMPLEMENTATION_COLOR_READ_TYPE), format.type));
}

/// A 2D texture of our own, which is bound while it lives.
class ScratchTexture {
 public:
  /// For one slice of `other`, whose texels it takes for its own.
  ScratchTexture(const Functions& gl, const Transfer& other)
      : transfer(other), name_(gl, gl.GenTextures, gl.DeleteTextures), binding_(gl, GL_TEXTURE_2D, name_.name()) {
    transfer.target = GL_TEXTURE_2D;
    transfer.name = name_.name();
    transfer.level = 0;
    transfer.shape.depth = 1;
    const ScopedBinding noSource(gl, GL_PIXEL_UNPACK_BUFFER, 0);
    gl.TexImage2D(GL_TEXTURE_2D, 0, other.shape.internalFormat, other.shape.width, other.shape.height, 0,
                  other.format.layout, other.format.type, nullptr);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
      gl.TexParameteri(GL_TEXTURE_2D, filter, GL_NEAREST);
  }

  Transfer transfer;

 private:
  OwnedName name_;
  ScopedBinding binding_;
};

/// For a format that can be drawn to and not read: a copy keeps the bits, in any format of the same size.
Status readAsIntegers(const Functions& gl, const Transfer& transfer, GLint slice) {
  constexpr std::array<GLint, 5> kBySize{GL_R8UI, GL_R16UI, GL_R32UI, GL_RG32UI, GL_RGBA32UI};
  Transfer integers = transfer;
  integers.shape.internalFormat = kBySize.at(std::countr_zero(transfer.format.bytes));
  const std::optional<TexelFormat> format = texelFormatOf(integers.shape.internalFormat);
  if (!format || integers.shape == transfer.shape || !transfer.format.isStoredAsIs || !gl.hasCopyImage()) {
    return fail(cudaErrorNotSupported, "this OpenGL ES cannot read format 0x", std::hex, transfer.shape.internalFormat,
                " as it is");
  }
  integers.format = *format;
  integers.memory = static_cast<char*>(sliceOf(transfer, slice));
  // The copy wants a complete texture, and with this filter one level makes that.
  GLint filter = 0;
  gl.GetTexParameteriv(transfer.target, GL_TEXTURE_MIN_FILTER, &filter);
  gl.TexParameteri(transfer.target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  Status status;
  {
    const ScratchTexture scratch(gl, integers);
    gl.CopyImageSubData(transfer.name, transfer.target, transfer.level, 0, 0, slice, scratch.transfer.name,
                        GL_TEXTURE_2D, 0, 0, 0, 0, transfer.shape.width, transfer.shape.height, 1);
    status = download(gl, scratch.transfer);
  }
  gl.TexParameteri(transfer.target, GL_TEXTURE_MIN_FILTER, filter);
  return status;
}

/// OpenGL ES reads a texture only through a framebuffer.
Status readThroughFramebuffer(const Functions& gl, const Transfer& transfer) {
  const OwnedName framebuffer(gl, gl.GenFramebuffers, gl.DeleteFramebuffers);
  const ScopedBinding binding(gl, GL_READ_FRAMEBUFFER, framebuffer.name());
  for (GLint slice = 0; slice < transfer.shape.depth; ++slice) {
    if (hasDepth(transfer.target)) {
      gl.FramebufferTextureLayer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, transfer.name, transfer.level, slice);
    } else {
      gl.FramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, faceTarget(transfer.target, slice),
                              transfer.name, transfer.level);
    }
    if (gl.CheckFramebufferStatus(GL_READ_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
      return fail(cudaErrorMapBufferObjectFailed, "OpenGL ES cannot read level ", transfer.level, " of texture ",
                  transfer.name, ", because the texture is not complete or its format cannot be drawn to");
    }
    if (!canRead(gl, transfer.format)) {
      TRY(readAsIntegers(gl, transfer, slice));
      continue;
    }
    gl.ReadPixels(0, 0, transfer.shape.width, transfer.shape.height, transfer.format.layout, transfer.format.type,
                  sliceOf(transfer, slice));
  }
  return {};
}

/// No call moves a renderbuffer's texels as they are, but one copies between it and a texture.
Status transferThroughTexture(const Functions& gl, const Transfer& transfer, bool uploads) {
  const ScratchTexture scratch(gl, transfer);
  const Transfer& ofTexture = scratch.transfer;
  const Transfer& from = uploads ? ofTexture : transfer;
  const Transfer& to = uploads ? transfer : ofTexture;
  if (uploads) TRY(upload(gl, ofTexture));
  gl.CopyImageSubData(from.name, from.target, 0, 0, 0, 0, to.name, to.target, 0, 0, 0, 0, to.shape.width,
                      to.shape.height, 1);
  return uploads ? Status() : download(gl, ofTexture);
}

LevelShape shapeOfImage(const Functions& gl, GLenum target, GLint level) {
  LevelShape shape{.depth = 1};
  gl.GetTexLevelParameteriv(target, level, GL_TEXTURE_WIDTH, &shape.width);
  gl.GetTexLevelParameteriv(target, level, GL_TEXTURE_HEIGHT, &shape.height);
  if (hasDepth(target)) gl.GetTexLevelParameteriv(target, level, GL_TEXTURE_DEPTH, &shape.depth);
  gl.GetTexLevelParameteriv(target, level, GL_TEXTURE_INTERNAL_FORMAT, &shape.internalFormat);
  return shape;
}

}  // namespace

LevelShape LevelShape::of(const Functions& gl, GLenum target, GLint level) {
  if (target == GL_RENDERBUFFER) {
    LevelShape shape{.depth = 1};
    gl.GetRenderbufferParameteriv(target, GL_RENDERBUFFER_WIDTH, &shape.width);
    gl.GetRenderbufferParameteriv(target, GL_RENDERBUFFER_HEIGHT, &shape.height);
    gl.GetRenderbufferParameteriv(target, GL_RENDERBUFFER_INTERNAL_FORMAT, &shape.internalFormat);
    return shape;
  }
  LevelShape shape = shapeOfImage(gl, faceTarget(target, 0), level);
  if (target != GL_TEXTURE_CUBE_MAP) return shape;
  bool alike = true;
  for (GLint face = 1; face < kFaces; ++face)
    alike = alike && shapeOfImage(gl, faceTarget(target, face), level) == shape;
  shape.depth = alike ? kFaces : 0;
  return shape;
}

Status download(const Functions& gl, const Transfer& transfer) {
  if (transfer.target == GL_RENDERBUFFER) return transferThroughTexture(gl, transfer, false);
  const ScopedPixelStore packing(gl);
  const ScopedBinding destination(gl, GL_PIXEL_PACK_BUFFER, transfer.buffer);
  if (gl.isEmbedded) return readThroughFramebuffer(gl, transfer);
  for (GLint face = 0; face < (transfer.target == GL_TEXTURE_CUBE_MAP ? kFaces : 1); ++face)
    gl.GetTexImage(faceTarget(transfer.target, face), transfer.level, transfer.format.layout, transfer.format.type,
                   sliceOf(transfer, face));
  return {};
}

Status upload(const Functions& gl, const Transfer& transfer) {
  if (transfer.target == GL_RENDERBUFFER) return transferThroughTexture(gl, transfer, true);
  const ScopedPixelStore packing(gl);
  const ScopedBinding source(gl, GL_PIXEL_UNPACK_BUFFER, transfer.buffer);
  const auto [width, height, depth, internalFormat] = transfer.shape;
  const TexelFormat& format = transfer.format;
  if (hasDepth(transfer.target))
    gl.TexSubImage3D(transfer.target, transfer.level, 0, 0, 0, width, height, depth, format.layout, format.type,
                     transfer.memory);
  for (GLint face = 0; face < depth && !hasDepth(transfer.target); ++face)
    gl.TexSubImage2D(faceTarget(transfer.target, face), transfer.level, 0, 0, width, height, format.layout, format.type,
                     sliceOf(transfer, face));
  return {};
}

}  // namespace vernier::interop::gl
