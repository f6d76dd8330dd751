// Preloaded, this stands in for GLUT, since no X server can give a program radeonsi on the shim. The window is an EGL
// buffer. Where the program would start to draw, this says where its shared buffers are, and ends it.

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <unistd.h>

#include <array>
#include <cstdio>

#include "tests/amdsim/kernel/interpose.h"
#include "tests/interop/stack/shim_buffer.h"

namespace {

int width = 300;
int height = 300;
void (*reshape)(int, int) = nullptr;

}  // namespace

INTERPOSE void glutInitWindowSize(int wide, int high) {
  width = wide;
  height = high;
}

INTERPOSE int glutCreateWindow(const char* /*title*/) {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(EGL_OPENGL_API);
  const std::array<EGLint, 7> wanted{
      EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_DEPTH_SIZE, 24, EGL_NONE};
  const std::array<EGLint, 5> size{EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  eglChooseConfig(display, wanted.data(), &config, 1, &count);
  EGLSurface window = eglCreatePbufferSurface(display, config, size.data());
  return static_cast<int>(
      eglMakeCurrent(display, window, window, eglCreateContext(display, config, EGL_NO_CONTEXT, nullptr)));
}

INTERPOSE void glutReshapeFunc(void (*callback)(int, int)) { reshape = callback; }

INTERPOSE void glutMainLoop() {
  if (reshape != nullptr) reshape(width, height);
  for (const int file : sharedFiles())
    std::printf("a shared buffer is in %s\n",
                ShimBuffer::of(file).value_or(ShimBuffer()).isInVram() ? "VRAM" : "system memory");
  std::fflush(nullptr);
  _exit(0);
}

#define IGNORED(NAME) \
  INTERPOSE int glut##NAME() { return 0; }

IGNORED(AddMenuEntry)
IGNORED(AttachMenu)
IGNORED(CloseFunc)
IGNORED(CreateMenu)
IGNORED(DisplayFunc)
IGNORED(Get)
IGNORED(GetWindow)
IGNORED(IdleFunc)
IGNORED(Init)
IGNORED(InitDisplayMode)
IGNORED(InitWindowPosition)
IGNORED(KeyboardFunc)
IGNORED(KeyboardUpFunc)
IGNORED(MotionFunc)
IGNORED(MouseFunc)
IGNORED(PostRedisplay)
IGNORED(ReportErrors)
IGNORED(SetWindowTitle)
IGNORED(SpecialFunc)
IGNORED(SwapBuffers)
IGNORED(TimerFunc)
