#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <cuda_gl_interop.h>
#include <dlfcn.h>
#include <scale.h>

#include "scaleenv/scaleinfo/findings.h"

namespace {

/// EGL is opened at run time, so that scaleinfo also starts on a machine that has none.
PFNEGLGETPROCADDRESSPROC findFunction = nullptr;
#define CALL(TYPE, NAME) reinterpret_cast<TYPE>(findFunction(#NAME))

bool makeContextCurrent() {
  void* library = dlopen("libEGL.so.1", RTLD_NOW);
  if (library == nullptr) return false;
  findFunction = reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(dlsym(library, "eglGetProcAddress"));
  EGLDisplay display = CALL(PFNEGLGETPLATFORMDISPLAYPROC, eglGetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, {}, {});
  if (CALL(PFNEGLINITIALIZEPROC, eglInitialize)(display, nullptr, nullptr) == 0) return false;
  CALL(PFNEGLBINDAPIPROC, eglBindAPI)(EGL_OPENGL_API);
  EGLContext context = CALL(PFNEGLCREATECONTEXTPROC, eglCreateContext)(display, nullptr, nullptr, nullptr);
  return context != nullptr && CALL(PFNEGLMAKECURRENTPROC, eglMakeCurrent)(display, nullptr, nullptr, context) != 0;
}

template <typename Register>
Route tryRoute(const char* object, Register registerObject) {
  cudaGraphicsResource_t resource = nullptr;
  const char* route = "";
  const char* reason = "";
  if (registerObject(&resource) != cudaSuccess) {
    scalePeekAtLastError(&reason);
    return {object, route, reason};
  }
  scaleGraphicsResourceGetRoute(&route, &reason, resource);
  Route found{object, route, reason};
  cudaGraphicsUnregisterResource(resource);
  return found;
}

}  // namespace

void tryRoutes(Findings& findings) {
  if (!makeContextCurrent()) {
    findings.troubles.push_back({"there is no OpenGL context through EGL, so interop was not tried",
                                 "for interop, install Mesa's EGL (libegl-mesa0 and libgl1-mesa-dri)"});
    return;
  }
  findings.renderer = reinterpret_cast<const char*>(CALL(PFNGLGETSTRINGPROC, glGetString)(GL_RENDERER));
  constexpr GLuint kName = 1;
  constexpr int kSide = 256;
  CALL(PFNGLBINDBUFFERPROC, glBindBuffer)(GL_ARRAY_BUFFER, kName);
  CALL(PFNGLBUFFERDATAPROC, glBufferData)(GL_ARRAY_BUFFER, kSide * kSide, nullptr, GL_DYNAMIC_DRAW);
  CALL(PFNGLBINDTEXTUREPROC, glBindTexture)(GL_TEXTURE_2D, kName);
  CALL(PFNGLTEXSTORAGE2DPROC, glTexStorage2D)(GL_TEXTURE_2D, 1, GL_RGBA8, kSide, kSide);
  findings.routes = {
      tryRoute("buffer", [](auto* resource) { return cudaGraphicsGLRegisterBuffer(resource, kName, 0); }),
      tryRoute("texture",
               [](auto* resource) { return cudaGraphicsGLRegisterImage(resource, kName, GL_TEXTURE_2D, 0); })};
  if (findings.routes.back().route != "dmabuf")
    findings.troubles.push_back({"OpenGL textures are not shared in place",
                                 "use Mesa 25 or later, drawing on the same GPU, or with /dev/udmabuf on the CPU"});
}
