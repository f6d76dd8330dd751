#include "scaleenv/scaleinfo/gl_context.h"

#include <dlfcn.h>

PFNEGLGETPROCADDRESSPROC findGlFunction = nullptr;

bool makeGlContextCurrent() {
  void* library = dlopen("libEGL.so.1", RTLD_NOW);
  if (library == nullptr) return false;
  findGlFunction = reinterpret_cast<PFNEGLGETPROCADDRESSPROC>(dlsym(library, "eglGetProcAddress"));
  if (findGlFunction == nullptr) return false;
  EGLDisplay display = GL_CALL(eglGetPlatformDisplay)(EGL_PLATFORM_SURFACELESS_MESA, {}, {});
  if (GL_CALL(eglInitialize)(display, nullptr, nullptr) == 0) return false;
  GL_CALL(eglBindAPI)(EGL_OPENGL_API);
  EGLContext context = GL_CALL(eglCreateContext)(display, nullptr, nullptr, nullptr);
  return context != nullptr && GL_CALL(eglMakeCurrent)(display, nullptr, nullptr, context) != 0;
}
