// An OpenGL context with one texture to show: in a window if there is a display, and otherwise off screen through EGL.
#pragma once

#include <optional>
#include <string>

struct GLFWwindow;

class Display {
 public:
  struct Position {
    float x;
    float y;
  };

  Display(const char* title, int width, int height, bool wantWindow);
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display();

  bool hasWindow() const { return window_ != nullptr; }
  unsigned texture() const { return texture_; }

  /// Makes the texture the target of OpenGL's drawing.
  void drawIntoTexture() const;
  /// Shows the texture. False once the user has closed the window.
  bool present();
  /// Where in the texture the user is pressing.
  std::optional<Position> pressed() const;
  /// Saves the texture as OpenGL sees it.
  void savePng(const std::string& path) const;

 private:
  int width_;
  int height_;
  GLFWwindow* window_ = nullptr;
  void* eglDisplay_ = nullptr;
  unsigned texture_ = 0;
  unsigned framebuffer_ = 0;
};
