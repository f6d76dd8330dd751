// The OpenGL of the application's current context. The plugin links no GL library and loads none: it uses the one that
// the application has loaded. It never calls glGetError, so that the application's error queue stays its own.
#pragma once

#include <GL/glcorearb.h>

#include <string_view>

#include "common/result.h"

namespace vernier::interop::gl {

#define VERNIER_GL_FUNCTIONS(ENTRY)                     \
  ENTRY(BindBuffer, BINDBUFFER)                         \
  ENTRY(BindTexture, BINDTEXTURE)                       \
  ENTRY(BindTextures, BINDTEXTURES)                     \
  ENTRY(BufferData, BUFFERDATA)                         \
  ENTRY(BufferStorage, BUFFERSTORAGE)                   \
  ENTRY(CopyBufferSubData, COPYBUFFERSUBDATA)           \
  ENTRY(DeleteBuffers, DELETEBUFFERS)                   \
  ENTRY(Finish, FINISH)                                 \
  ENTRY(GenBuffers, GENBUFFERS)                         \
  ENTRY(GetBufferParameteri64v, GETBUFFERPARAMETERI64V) \
  ENTRY(GetBufferSubData, GETBUFFERSUBDATA)             \
  ENTRY(GetIntegerv, GETINTEGERV)                       \
  ENTRY(GetString, GETSTRING)                           \
  ENTRY(GetStringi, GETSTRINGI)                         \
  ENTRY(GetTexImage, GETTEXIMAGE)                       \
  ENTRY(GetTexLevelParameteriv, GETTEXLEVELPARAMETERIV) \
  ENTRY(IsBuffer, ISBUFFER)                             \
  ENTRY(IsTexture, ISTEXTURE)                           \
  ENTRY(MapBufferRange, MAPBUFFERRANGE)                 \
  ENTRY(PixelStorei, PIXELSTOREI)                       \
  ENTRY(TexSubImage2D, TEXSUBIMAGE2D)                   \
  ENTRY(UnmapBuffer, UNMAPBUFFER)

struct Functions {
#define ENTRY(NAME, TYPE) PFNGL##TYPE##PROC NAME = nullptr;
  VERNIER_GL_FUNCTIONS(ENTRY)
#undef ENTRY

  GLint integer(GLenum name) const;
  /// Whether the context has at least this version, such as 44, or has the extension.
  bool has(int version, std::string_view extension) const;

  /// Tells contexts apart.
  const void* context = nullptr;
  int contextVersion = 0;
};

/// For the EGL or GLX context that is current on the calling thread.
Result<Functions> currentFunctions();

/// Whether an existing texture was made for this target.
bool hasTarget(const Functions& gl, GLuint texture, GLenum target);

/// Binds a buffer or texture for one scope, and then puts back the application's.
class ScopedBinding {
 public:
  ScopedBinding(const Functions& gl, GLenum target, GLuint object);
  ScopedBinding(const ScopedBinding&) = delete;
  ScopedBinding& operator=(const ScopedBinding&) = delete;
  ~ScopedBinding() { bind_(target_, previous_); }

  /// False if GL refused, as it does for a texture of another target.
  bool took() const { return took_; }

 private:
  PFNGLBINDBUFFERPROC bind_;
  GLenum target_;
  GLuint previous_;
  bool took_;
};

}  // namespace vernier::interop::gl
