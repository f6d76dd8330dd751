#include "display.h"

#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLEXT
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLFW/glfw3.h>
#include <stb_image_write.h>

#include <cstdio>
#include <stdexcept>
#include <vector>

namespace {

GLFWwindow* openWindow(const char* title, int width, int height) {
  if (glfwInit() == GLFW_FALSE) return nullptr;
  GLFWwindow* window = glfwCreateWindow(width, height, title, nullptr, nullptr);
  if (window != nullptr) {
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
  }
  return window;
}

EGLDisplay openOffScreen() {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
  if (eglInitialize(display, nullptr, nullptr) == EGL_TRUE && eglBindAPI(EGL_OPENGL_API) == EGL_TRUE) {
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr);
    if (context != EGL_NO_CONTEXT && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_TRUE)
      return display;
  }
  throw std::runtime_error("there is no display, and EGL has no OpenGL context without one");
}

}  // namespace

Display::Display(const char* title, int width, int height, bool wantWindow) : width_(width), height_(height) {
  if (wantWindow) window_ = openWindow(title, width, height);
  if (window_ == nullptr) eglDisplay_ = openOffScreen();

  glGenTextures(1, &texture_);
  glBindTexture(GL_TEXTURE_2D, texture_);
  glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, width, height);
  glGenFramebuffers(1, &framebuffer_);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
  glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_, 0);
}

Display::~Display() {
  glDeleteFramebuffers(1, &framebuffer_);
  glDeleteTextures(1, &texture_);
  if (eglDisplay_ != nullptr) {
    eglMakeCurrent(eglDisplay_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(eglDisplay_);
  }
  glfwTerminate();
}

void Display::drawIntoTexture() const {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_);
  glViewport(0, 0, width_, height_);
}

bool Display::present() {
  if (window_ == nullptr) return true;
  int width = 0;
  int height = 0;
  glfwGetFramebufferSize(window_, &width, &height);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  glBlitFramebuffer(0, 0, width_, height_, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_LINEAR);
  glfwSwapBuffers(window_);
  glfwPollEvents();
  return glfwWindowShouldClose(window_) == GLFW_FALSE && glfwGetKey(window_, GLFW_KEY_ESCAPE) != GLFW_PRESS;
}

std::optional<Display::Position> Display::pressed() const {
  if (window_ == nullptr || glfwGetMouseButton(window_, GLFW_MOUSE_BUTTON_LEFT) != GLFW_PRESS) return std::nullopt;
  double x = 0;
  double y = 0;
  int width = 1;
  int height = 1;
  glfwGetCursorPos(window_, &x, &y);
  glfwGetWindowSize(window_, &width, &height);
  return Position{static_cast<float>(x / width * width_), static_cast<float>((1 - y / height) * height_)};
}

void Display::savePng(const std::string& path) const {
  constexpr int kChannels = 3;
  std::vector<unsigned char> pixels(size_t{kChannels} * width_ * height_);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, width_, height_, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
  stbi_flip_vertically_on_write(1);
  if (stbi_write_png(path.c_str(), width_, height_, kChannels, pixels.data(), kChannels * width_) == 0) {
    throw std::runtime_error("cannot write '" + path + "'");
  }
  std::printf("Saved %s\n", path.c_str());
}
