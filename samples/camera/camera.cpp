#include "camera.h"

#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <system_error>

namespace {

v4l2_buffer bufferAt(unsigned index) {
  v4l2_buffer buffer{};
  buffer.index = index;
  buffer.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
  buffer.memory = V4L2_MEMORY_MMAP;
  return buffer;
}

}  // namespace

Camera::Camera(const std::string& path) : path_(path), device_(open(path.c_str(), O_RDWR | O_CLOEXEC)) {
  if (device_ < 0) throw std::system_error(errno, std::generic_category(), "cannot open the camera " + path);
  try {
    start();
  } catch (...) {
    close();
    throw;
  }
}

void Camera::start() {
  v4l2_format format{};
  format.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
  call(VIDIOC_G_FMT, &format, "read the format");
  format.fmt.pix.pixelformat = V4L2_PIX_FMT_YUYV;
  call(VIDIOC_S_FMT, &format, "set the format");
  if (format.fmt.pix.pixelformat != V4L2_PIX_FMT_YUYV) throw std::runtime_error(path_ + " does not give YUYV frames");
  width = format.fmt.pix.width;
  height = format.fmt.pix.height;
  pitch = format.fmt.pix.bytesperline;

  v4l2_requestbuffers ring{};
  ring.count = 4;
  ring.type = format.type;
  ring.memory = V4L2_MEMORY_MMAP;
  call(VIDIOC_REQBUFS, &ring, "allocate the buffers");
  for (unsigned index = 0; index < ring.count; ++index) {
    v4l2_exportbuffer exported{};
    exported.type = format.type;
    exported.index = index;
    exported.flags = O_RDONLY | O_CLOEXEC;
    call(VIDIOC_EXPBUF, &exported, "export a buffer");
    dmabufs.push_back(exported.fd);
    giveBack(index);
  }
  call(VIDIOC_STREAMON, &format.type, "start the stream");
}

void Camera::close() const {
  for (const int dmabuf : dmabufs) ::close(dmabuf);
  ::close(device_);
}

unsigned Camera::take() {
  v4l2_buffer buffer = bufferAt(0);
  call(VIDIOC_DQBUF, &buffer, "take a frame");
  return buffer.index;
}

void Camera::giveBack(unsigned index) {
  v4l2_buffer buffer = bufferAt(index);
  call(VIDIOC_QBUF, &buffer, "queue a buffer");
}

void Camera::call(unsigned long request, void* arguments, const char* action) const {
  if (TEMP_FAILURE_RETRY(ioctl(device_, request, arguments)) != 0)
    throw std::system_error(errno, std::generic_category(), std::string("cannot ") + action + " of " + path_);
}
