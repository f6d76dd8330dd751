// Preloaded, this answers /dev/udmabuf with the memory file itself, so that llvmpipe exports without that driver.

#undef _FORTIFY_SOURCE

#include <fcntl.h>
#include <linux/udmabuf.h>
#include <sys/ioctl.h>

#include <cstdarg>
#include <string_view>

#include "tests/amdsim/kernel/interpose.h"

INTERPOSE int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = va_arg(rest, mode_t);
  va_end(rest);
  return ORIGINAL(open)(path == std::string_view("/dev/udmabuf") ? "/dev/null" : path, flags, mode);
}

INTERPOSE [[gnu::alias("open")]] int open64(const char* path, int flags, ...);

INTERPOSE int ioctl(int fd, unsigned long request, ...) noexcept {
  va_list rest;
  va_start(rest, request);
  void* arguments = va_arg(rest, void*);
  va_end(rest);
  if (request != UDMABUF_CREATE) return ORIGINAL(ioctl)(fd, request, arguments);
  return fcntl(static_cast<int>(static_cast<udmabuf_create*>(arguments)->memfd), F_DUPFD_CLOEXEC, 0);
}
