// What the interop tests share.
#pragma once

#include <scale.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string>

#include "tests/conformance/support.h"

using Bytes = std::vector<unsigned char>;

/// The call fails with this code, and a message that has these words.
#define EXPECT_REFUSED(call, code, words)            \
  do {                                               \
    const char* message = "";                        \
    EXPECT_EQ(call, code);                           \
    scalePeekAtLastError(&message);                  \
    EXPECT_THAT(message, testing::HasSubstr(words)); \
    EXPECT_EQ(cudaGetLastError(), code);             \
  } while (false)

/// Small enough that, read as any float type, no texel is a NaN even after a few increments.
inline Bytes pattern(size_t size, int added = 0) {
  return tabulate(static_cast<int>(size),
                  [&](int i) { return static_cast<unsigned char>(scramble(i) % 50 + 4 + added); });
}

/// Whoever starts the tests says whether the graphics driver can export, so that a route that stops working shows.
inline bool driverExports() { return std::getenv("DRIVER_EXPORTS") != nullptr; }

inline std::string forcedRoute() {
  const char* route = std::getenv("SCALE_INTEROP");
  return route != nullptr && route != std::string("auto") ? route : "";
}

inline std::string routeOf(cudaGraphicsResource_t resource) {
  const char* name = "";
  EXPECT_CUDA(scaleGraphicsResourceGetRoute(&name, nullptr, resource));
  return name;
}

/// Leaves out files in folders, which a driver's threads open and close at any time.
inline ptrdiff_t openFileCount() {
  return std::ranges::count_if(std::filesystem::directory_iterator("/proc/self/fd"), [](const auto& entry) {
    std::error_code closed;
    const std::string name = std::filesystem::read_symlink(entry, closed);
    return name.starts_with("anon_inode:") || name.starts_with("/memfd:") || name.starts_with("/dmabuf") ||
           name.starts_with("/dev/");
  });
}

/// Adds 1 to every byte, by a kernel.
void incrementBytes(void* memory, size_t count, cudaStream_t stream = nullptr);
/// The same through a surface object, a whole texel at a time.
void incrementTexels(cudaArray_t array);
/// By cudaMemcpy3D, with no gaps.
Bytes readArray(cudaArray_t array);
