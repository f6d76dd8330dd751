// GL images of any target and format, filled and read by GL itself.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <cuda_egl_interop.h>
#include <cuda_gl_interop.h>

#include "tests/interop/support.h"

inline bool isEmbedded() {
  return std::string(reinterpret_cast<const char*>(glGetString(GL_VERSION))).starts_with("OpenGL ES");
}

struct GlFormat {
  GLenum internal, layout, type;
  size_t bytes;
};

inline constexpr GlFormat kRgba8{GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4};

class GlImage {
 public:
  GlImage(GLenum kind, GlFormat format, int width, int height, int depth = 1, int levelCount = 1)
      : target(kind),
        levels(levelCount),
        format_(format),
        width_(width),
        height_(height),
        depth_(kind == GL_TEXTURE_CUBE_MAP ? 6 : depth) {
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    if (target == GL_RENDERBUFFER) {
      glGenRenderbuffers(1, &name);
      glBindRenderbuffer(target, name);
      glRenderbufferStorage(target, format.internal, width, height);
      return;
    }
    glGenTextures(1, &name);
    glBindTexture(target, name);
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
      glTexParameteri(target, filter, GL_NEAREST);
    if (levels > 1) glTexParameteri(target, GL_TEXTURE_MAX_LEVEL, levels - 1);
    for (int level = 0; level < levels; ++level) {
      const auto [internal, layout, type, bytes] = format;
      if (target == GL_TEXTURE_1D) {
        glTexImage1D(target, level, internal, widthAt(level), 0, layout, type, nullptr);
      } else if (hasDepth()) {
        glTexImage3D(target, level, internal, widthAt(level), heightAt(level), slices(level), 0, layout, type, nullptr);
      } else {
        for (int face = 0; face < faces(); ++face)
          glTexImage2D(faceTarget(face), level, internal, widthAt(level), rows(level), 0, layout, type, nullptr);
      }
    }
  }
  GlImage(const GlImage&) = delete;
  GlImage& operator=(const GlImage&) = delete;
  ~GlImage() { (target == GL_RENDERBUFFER ? glDeleteRenderbuffers : glDeleteTextures)(1, &name); }

  int widthAt(int level) const { return at(width_, level); }
  int heightAt(int level) const { return at(height_, level); }
  int slices(int level) const { return target == GL_TEXTURE_3D ? at(depth_, level) : depth_; }
  size_t sliceBytes(int level) const { return format_.bytes * at(width_, level) * at(height_, level); }
  size_t bytes(int level = 0) const { return sliceBytes(level) * slices(level); }

  void write(const Bytes& texels, int level = 0) const {
    if (target == GL_RENDERBUFFER) {
      const GlImage source(GL_TEXTURE_2D, format_, width_, height_);
      source.write(texels);
      return glCopyImageSubData(source.name, source.target, 0, 0, 0, 0, name, target, 0, 0, 0, 0, width_, height_, 1);
    }
    glBindTexture(target, name);
    if (target == GL_TEXTURE_1D)
      return glTexSubImage1D(target, level, 0, widthAt(level), format_.layout, format_.type, texels.data());
    if (hasDepth())
      return glTexSubImage3D(target, level, 0, 0, 0, at(width_, level), at(height_, level), slices(level),
                             format_.layout, format_.type, texels.data());
    for (int face = 0; face < faces(); ++face)
      glTexSubImage2D(faceTarget(face), level, 0, 0, widthAt(level), rows(level), format_.layout, format_.type,
                      &texels[face * sliceBytes(level)]);
  }

  Bytes read(int level = 0) const {
    Bytes texels(bytes(level));
    if (target != GL_RENDERBUFFER && !isEmbedded()) {
      glBindTexture(target, name);
      for (int face = 0; face < faces(); ++face)
        glGetTexImage(faceTarget(face), level, format_.layout, format_.type, &texels[face * sliceBytes(level)]);
      return texels;
    }
    GLenum attachment = format_.layout == GL_DEPTH_COMPONENT ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
    if (format_.layout == GL_DEPTH_STENCIL) attachment = GL_DEPTH_STENCIL_ATTACHMENT;
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    for (int slice = 0; slice < slices(level); ++slice) {
      if (target == GL_RENDERBUFFER) {
        glFramebufferRenderbuffer(GL_READ_FRAMEBUFFER, attachment, target, name);
      } else if (hasDepth()) {
        glFramebufferTextureLayer(GL_READ_FRAMEBUFFER, attachment, name, level, slice);
      } else {
        glFramebufferTexture2D(GL_READ_FRAMEBUFFER, attachment, faceTarget(slice), name, level);
      }
      glReadPixels(0, 0, at(width_, level), at(height_, level), format_.layout, format_.type,
                   &texels[slice * sliceBytes(level)]);
    }
    glDeleteFramebuffers(1, &framebuffer);
    return texels;
  }

  GLenum target;
  GLuint name = 0;
  int levels;

 private:
  static int at(int size, int level) { return std::max(size >> level, 1); }
  bool hasDepth() const {
    return target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY || target == GL_TEXTURE_CUBE_MAP_ARRAY;
  }
  int faces() const { return target == GL_TEXTURE_CUBE_MAP ? 6 : 1; }
  int rows(int level) const { return target == GL_TEXTURE_1D_ARRAY ? depth_ : heightAt(level); }
  GLenum faceTarget(int face) const {
    return target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : target;
  }

  GlFormat format_;
  int width_;
  int height_;
  int depth_;
};

inline EGLImage eglImageOf(const GlImage& texture) {
  return eglCreateImage(eglGetCurrentDisplay(), eglGetCurrentContext(), EGL_GL_TEXTURE_2D,
                        reinterpret_cast<EGLClientBuffer>(uintptr_t{texture.name}), nullptr);
}

/// The route that an image has to take on llvmpipe. Only a plain one can be used in place.
inline std::string expectedImageRoute(bool isPlain) {
  if (!forcedRoute().empty()) return forcedRoute();
  if (driverExports() && isPlain) return "dmabuf";
  return driverExports() || scale::isHostFallback() ? "blit" : "staged";
}
