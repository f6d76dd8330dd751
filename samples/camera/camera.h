// A V4L2 camera that fills a ring of DMABUFs with YUYV frames.
#pragma once

#include <string>
#include <vector>

class Camera {
 public:
  explicit Camera(const std::string& path);
  Camera(const Camera&) = delete;
  Camera& operator=(const Camera&) = delete;
  ~Camera() { close(); }

  /// Waits for a frame, and gives the index of its DMABUF. The camera leaves that alone until it is given back.
  unsigned take();
  void giveBack(unsigned index);

  unsigned width = 0;
  unsigned height = 0;
  unsigned pitch = 0;
  std::vector<int> dmabufs;

 private:
  void start();
  void close() const;
  void call(unsigned long request, void* arguments, const char* action) const;

  std::string path_;
  int device_;
};
