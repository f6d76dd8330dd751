// All that the runtime and the interop plugin know of each other. The plugin is a library of its own so that a headless
// program loads none of it.
#pragma once

#include <driver_types.h>

#include <cstdint>
#include <memory>
#include <string>

#include "common/result.h"
#include "common/settings.h"

namespace vernier::interop {

/// Raised with any change to this file.
inline constexpr uint32_t kInterfaceVersion = 2;
inline constexpr const char* kPluginLibrary = "libvernier-interop.so";
inline constexpr const char* kPluginEntry = "vernierInteropPlugin";

/// Which way the contents have to travel between a map and its unmap.
struct Access {
  bool reads = true;
  bool writes = true;
};

/// Memory of this process that stands for a buffer, or for one level of an image.
struct View {
  char* address = nullptr;
  size_t bytes = 0;
  // For images only.
  cudaChannelFormatDesc format{};
  size_t width = 0;
  size_t height = 0;
  size_t pitch = 0;
};

/// An object of a graphics API. Every call, and the destructor, wants that API's context current on the calling thread.
class SharedObject {
 public:
  SharedObject(InteropRoute route, std::string reason) : route_(route), reason_(std::move(reason)) {}
  virtual ~SharedObject() = default;

  InteropRoute route() const { return route_; }
  const std::string& reason() const { return reason_; }
  virtual bool isImage() const = 0;

  /// Returns once earlier graphics work on the object is visible through its views.
  virtual Status acquire(Access access) = 0;
  /// Only between acquire and release. An image's views keep their addresses for the life of this object.
  virtual Result<View> view(unsigned level) = 0;
  /// The caller's writes have finished. Later graphics work sees them.
  virtual Status release(Access access) = 0;

 private:
  InteropRoute route_;
  std::string reason_;
};

struct Request {
  InteropRoute wanted;
  /// Whether kernels run on the CPU, where they can use a mapping of GL's memory.
  bool forHost;
};

struct Plugin {
  Result<std::unique_ptr<SharedObject>> (*shareGlBuffer)(unsigned buffer, Request request);
  Result<std::unique_ptr<SharedObject>> (*shareGlImage)(unsigned image, unsigned target, Request request);
};

/// Null if the plugin does not speak that version.
using PluginEntry = const Plugin*(uint32_t interfaceVersion);

}  // namespace vernier::interop
