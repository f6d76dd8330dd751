// All that the runtime and the interop plugin know of each other. The plugin is a library of its own so that a headless
// program loads none of it.
#pragma once

#include <scale.h>

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "common/images/image_layout.h"
#include "common/settings.h"
#include "common/system/files.h"

namespace vernier::interop {

/// Raised with any change to this file.
inline constexpr uint32_t kInterfaceVersion = 9;
inline constexpr const char* kPluginLibrary = "libvernier-interop.so";
inline constexpr const char* kPluginEntry = "vernierInteropPlugin";

/// Memory that kernels can reach for as long as `owner` lives.
struct Storage {
  bool isTiled() const { return layout.kind == ImageLayout::Kind::Tiled; }
  /// Lets an image with layers begin at a later one.
  void skipLayers(size_t layers, size_t slicePitch) {
    if (isTiled()) {
      layout.firstLayer += layers;
    } else {
      address += layers * slicePitch;
    }
  }

  std::shared_ptr<const void> owner;
  char* address = nullptr;
  size_t bytes = 0;
  /// Whether it is system memory that has been pinned, as opposed to something that the device's driver has mapped.
  bool isPinned = true;
  ImageLayout layout{};
  /// Whether the device's driver has mapped it for another driver, whose layouts it does not know.
  bool isForeign = false;
  /// Whether the layout is that of an image like the one that the application described, for want of its own.
  bool isLayoutInferred = false;
};

/// `start` is an offset in a DMABUF, or an address.
inline Status checkTiledStart(const ImageLayout& layout, size_t start) {
  if (start % layout.alignment() == 0) return {};
  return fail(cudaErrorInvalidValue, "a tiled plane has to start at a multiple of {} bytes, and not at {}",
              layout.alignment(), start);
}

/// The device for which an object is shared. It outlives the object.
class Importer {
 public:
  virtual ~Importer() = default;
  virtual bool isHost() const = 0;
  virtual const cudaDeviceProp& properties() const = 0;
  /// The descriptor stays the caller's. The error is cudaErrorNotSupported if only the CPU can reach the memory.
  virtual Result<Storage> import(int dmabuf) const = 0;
  /// The address is then the CPU's, and is not for kernels.
  virtual Result<Storage> mapOnHost(int dmabuf) const = 0;
  /// For a plane that a DRM modifier says is tiled.
  virtual Result<ImageLayout> layoutOf(const ImageLayout::Plane& plane) const = 0;
  virtual Result<Storage> pin(std::span<char> memory) const = 0;

  /// Also keeps `backing`, which owns the memory, until the pinning has been undone.
  Result<Storage> pinAndKeep(std::span<char> memory, const std::shared_ptr<const void>& backing) const {
    using Owner = std::shared_ptr<const void>;
    Storage storage = TRY(pin(memory));
    // A pair's second goes first.
    storage.owner = std::make_shared<std::pair<Owner, Owner>>(backing, storage.owner);
    return storage;
  }
};

struct Request {
  InteropRoute wanted;
  std::shared_ptr<const Importer> importer;
};

/// A buffer, one level of an image, or one plane of a frame. `storage` is narrowed to it.
struct View {
  Storage storage;
  // The rest is for images. Sizes and flags are as for cudaMalloc3DArray.
  cudaChannelFormatDesc format{};
  cudaExtent extent{};
  unsigned flags = 0;
  size_t pitch = 0;
  size_t slicePitch = 0;
};

/// The copy of an object that kernels work in, where they cannot reach its own storage. A baseline tells which of the
/// two has been written to, so that both can be in use at once.
class Mirror {
 public:
  /// If so, all but `reconcile` are work for the CPU, and need no graphics context.
  virtual bool isOnHost() const = 0;
  /// Takes the copy's contents as the baseline.
  virtual Status remember() = 0;
  virtual void forget() = 0;
  /// Whether the copy, which has to be on the host, differs from the baseline.
  virtual bool hasChanged() const = 0;
  /// Gives each side the bytes that the other has changed, and renews the baseline. The kernels' side wins where both
  /// have. Kernels may be running: what they write meanwhile goes next time.
  virtual Status reconcile() = 0;

 protected:
  ~Mirror() = default;
};

/// An object of a graphics API. Every call, and the destructor, wants that API's context current on the calling thread.
class SharedObject {
 public:
  /// A frame is an image with planes in place of levels, and can be used without being mapped.
  enum class Kind : uint8_t { Buffer, Image, Frame };

  virtual ~SharedObject() = default;

  virtual Kind kind() const = 0;
  /// Returns a sync file. Earlier graphics work is visible through the views once that signals, or now if there is
  /// none.
  virtual Result<OwnedFd> acquire() = 0;
  /// How many levels or planes there are.
  virtual Result<unsigned> viewCount() { return 1U; }
  /// Only between acquire and release. The views keep their addresses until `moves` rises.
  virtual Result<View> view(unsigned index) = 0;
  /// The caller's writes have finished. Later graphics work sees them.
  virtual Status release() = 0;
  /// Null if the views are the object's own storage.
  virtual Mirror* mirror() { return nullptr; }
  /// Names the graphics context that is current on the calling thread, if any is.
  virtual const void* currentContext() const { return nullptr; }
  /// A frame's cudaEglColorFormat.
  virtual int colourFormat() const { return -1; }

  InteropRoute route = InteropRoute::Dmabuf;
  std::string reason;
  /// How often an acquire has found the object in new storage.
  unsigned moves = 0;
  /// All that has been copied out of the object or into it so far.
  uint64_t copiedBytes = 0;
};

using Shared = Result<std::unique_ptr<SharedObject>>;

/// Something that happens once. Any thread may use it.
class Fence {
 public:
  virtual ~Fence() = default;
  virtual bool isSignalled() const = 0;
  virtual void wait() const = 0;
};

/// Any thread may use it.
class Semaphore {
 public:
  virtual ~Semaphore() = default;
  virtual bool isTimeline() const = 0;
  /// Takes the signal that a wait queued now would consume. The function blocks until it has come.
  virtual Result<std::function<Status()>> prepareWait(uint64_t value) = 0;
  virtual Status signal(uint64_t value) = 0;
};

/// All that decides how RADV lays out a colour image that can be exported.
struct VulkanImage {
  /// As for cudaMalloc3DArray.
  cudaExtent extent;
  unsigned flags;
  unsigned levels;
  /// Of a block, if it is compressed.
  size_t texelBytes;
  bool isCompressed;
  bool isLinear;
};

/// A device of our own on RADV, which is asked how it lays out images. Any thread may use it.
class Radv {
 public:
  struct Needs {
    size_t bytes;
    size_t alignment;
  };

  virtual ~Radv() = default;
  /// Memory from another driver or another GPU is not.
  virtual bool isInOwnVram(int dmabuf) const = 0;
  /// Nothing if there can be no such image.
  virtual std::optional<Needs> needsOf(const VulkanImage& image) const = 0;
  /// A DMABUF that is dedicated to such an image, and so has its metadata.
  virtual Result<OwnedFd> exportProbeImage(const VulkanImage& image) const = 0;
};

struct PciAddress {
  bool isOf(const cudaDeviceProp& gpu) const {
    return domain == gpu.pciDomainID && bus == gpu.pciBusID && device == gpu.pciDeviceID;
  }

  int domain;
  int bus;
  int device;
};

struct Plugin {
  Shared (*shareGlBuffer)(unsigned buffer, const Request& request);
  Shared (*shareGlImage)(unsigned image, unsigned target, const Request& request);
  Shared (*shareEglImage)(void* image, const Request& request);
  Shared (*shareDmabuf)(const scaleDmabufDesc& description, const Request& request);
  /// Nothing if the current GL context draws on the CPU, or does not say where.
  Result<std::optional<PciAddress>> (*findGlDevice)();
  Result<std::unique_ptr<Fence>> (*wrapEglSync)(void* sync);
  /// The descriptor stays the caller's.
  Result<std::unique_ptr<Semaphore>> (*importSemaphore)(int fd, bool timeline);
  /// Of the Vulkan device that is the CPU, if the process has loaded Vulkan and there is one.
  std::optional<cudaUUID_t> (*findSoftwareVulkanUuid)();
  /// Fails unless RADV is the one Vulkan driver of that GPU. Callers share the device while any of them keeps it.
  Result<std::shared_ptr<const Radv>> (*openRadv)(const cudaUUID_t& gpu);
};

/// Null if the plugin does not speak that version.
using PluginEntry = const Plugin*(uint32_t interfaceVersion);

}  // namespace vernier::interop
