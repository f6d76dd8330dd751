// What a device offers: memory, modules, and ordered queues. Everything that CUDA adds to that is written once, in
// core. A device outlives all that it makes, and any thread may call it.
#pragma once

#include <driver_types.h>

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "common/abi/container.h"
#include "common/abi/kernel_abi.h"
#include "common/images/image_layout.h"
#include "common/system/files.h"
#include "runtime/device/commands.h"
#include "runtime/device/image_record.h"

namespace vernier::device {

inline constexpr size_t kDefaultPrintBytes = size_t{1} << 20;

/// CUDA's range at compute capability 8.6.
inline constexpr int kLeastPriority = 0;
inline constexpr int kGreatestPriority = -5;

/// Pinned memory is coherent with the host while kernels run. Managed memory need be so only between them, and stays
/// in system memory. Migrating memory is that of cudaMallocManaged.
enum class MemoryKind : uint8_t { Device, Pinned, Managed, Migrating };

class Migration;
class VirtualSpace;

/// Owns one allocation or mapping. It is destroyed, by any thread, only when no queued work may use it any more.
class Memory {
 public:
  virtual ~Memory() = default;
  /// As kernels see it. For all but device memory the host sees it there too.
  virtual char* address() const = 0;
  /// It is being kept only so that its address is not used again.
  virtual void countAsFree() {}
};

struct ImportedMemory {
  std::unique_ptr<Memory> memory;
  size_t bytes = 0;
  ImageLayout layout;
  /// Whether the DMABUF is another driver's.
  bool isForeign = false;
};

struct ExportedMemory {
  OwnedFd dmabuf;
  /// The DMABUF may hold other allocations too.
  uint64_t offset = 0;
};

/// What another process needs to map the same memory.
using IpcHandle = std::array<char, 48>;

struct KernelResources {
  uint32_t registers = 0;
  uint32_t localBytes = 0;
  /// As the device has laid it out, where that takes more than the source asks for.
  uint32_t sharedBytes = 0;
  /// A block takes a multiple of this much shared memory.
  uint32_t sharedGranule = 512;
  /// How many of its threads the registers of one multiprocessor hold.
  uint32_t residentThreads = UINT32_MAX;
  /// A block takes room for a multiple of this many threads.
  uint32_t waveSize = 32;
};

/// Only the device that loaded a kernel knows what is in it.
class Kernel {
 public:
  virtual ~Kernel() = default;

  /// Its symbol.
  std::string name;
  /// If it always takes the general path, the compiler's reason.
  std::string whyGeneral;
  KernelResources resources;
};

/// That of the first release, and the oldest that runs.
inline constexpr uint32_t kReleasedKernelAbi = 3;

/// Machine code for the device, of a kernel ABI that it runs.
struct Code {
  /// For messages.
  std::string source;
  Image image;
  std::shared_ptr<const FaultSites> faultSites;
};

/// Owns loaded code and its variables, together with the kernels that it has given out.
class Module {
 public:
  virtual ~Module() = default;
  /// The kernel keeps its code loaded.
  virtual Result<std::shared_ptr<const Kernel>> kernel(const std::string& name) const = 0;
  virtual Result<char*> variable(const std::string& name) const = 0;
  /// Sets one of its variables at once, whatever work is queued.
  virtual Status write(char* variable, std::string_view value) const = 0;
};

/// Runs commands in order, and apart from the caller. One thread at a time may submit. Destruction waits for the work.
class Queue {
 public:
  virtual ~Queue() = default;
  /// Returns the point at which the command has finished. After a fault, only host calls have any effect.
  virtual Result<Point> submit(Command&& command) = 0;
  /// Where queues compete for the device, the one with the lower number goes first.
  virtual void setPriority(int priority) = 0;
  /// How many unfinished commands it is made for. Whoever has submitted more should wait.
  virtual uint64_t depth() const { return uint64_t{1} << 18; }
  /// That wait, for a value of the queue's own timeline. It may end early, with a greater depth. Any thread may call
  /// it.
  virtual void waitForRoom(Timeline& timeline, uint64_t value) { timeline.wait(value); }
};

/// Owns the heaps, threads and hardware queues of one GPU, or of the CPU. Any thread may call it.
class Device {
 public:
  virtual ~Device() = default;

  virtual const cudaDeviceProp& properties() const = 0;
  /// Whether this is the CPU.
  bool isHost() const { return target() == kHostTarget; }
  /// What the compiler calls it.
  virtual const std::string& target() const = 0;
  virtual size_t freeBytes() const = 0;
  /// The largest Launch::stackBytes that a thread really gets.
  virtual size_t mostStackBytes() const { return abi::kMaxLocalBytes; }

  /// Aligned to at least 256 bytes.
  virtual Result<std::unique_ptr<Memory>> allocate(size_t bytes, MemoryKind kind) = 0;
  /// Lets kernels reach memory that the caller owns, as if it were pinned or managed.
  virtual Result<std::unique_ptr<Memory>> registerHostMemory(std::span<char> memory, MemoryKind kind) = 0;
  /// False for a GPU whose bus does not carry them.
  virtual bool hasAtomicsOnHostMemory() const { return true; }
  /// Null if memory never moves.
  virtual Migration* migration() { return nullptr; }
  /// Fails where the device has no virtual memory management.
  virtual Result<VirtualSpace*> virtualSpace() = 0;
  /// The NUMA node whose memory is nearest, or -1.
  virtual int nearestNumaNode() const { return -1; }
  /// Through the device's own driver. The descriptor stays the caller's.
  virtual Result<ImportedMemory> importDmabuf(int fd) = 0;
  /// For a plane that a DRM modifier says is tiled. The error tells why the device cannot read it.
  virtual Result<ImageLayout> layoutOf(const ImageLayout::Plane& plane) const {
    return fail(cudaErrorNotSupported,
                "the image is tiled, with modifier 0x{:x}, and this device reads only linear images", plane.modifier);
  }
  /// Of device memory, while no work is using it.
  virtual Result<ExportedMemory> exportDmabuf(Memory& memory, size_t bytes) = 0;

  /// Of device memory, while no work is using it. The handle is good for as long as the memory lives.
  virtual Result<IpcHandle> exportToProcess(Memory& memory) = 0;
  virtual Result<std::unique_ptr<Memory>> importFromProcess(const IpcHandle& handle) = 0;

  virtual Result<std::unique_ptr<ImageRecord>> createImageRecord(const ImageContents& contents) = 0;

  /// Whether this device's kernels can be given access to the other's memory.
  virtual bool canReach(const Device& peer) const = 0;
  /// Only for a peer that it can reach. Copies between devices need no access.
  virtual Status setPeerAccess(Device& peer, bool allowed) = 0;

  virtual Result<std::unique_ptr<Module>> load(const Code& code) = 0;
  /// Each queue that the core asks for belongs to a stream. A device may also use queues in private, to build an object
  /// of its own such as an image record. That is none of the application's work, and it ends before the call returns.
  virtual std::unique_ptr<Queue> createQueue() = 0;

  /// The first fault since the last clearFault.
  virtual std::optional<Error> fault() const = 0;
  /// For work that fails once the call that queued it has returned. An earlier fault stays.
  virtual void setFault(Error error) = 0;
  /// Only while no work is queued. A fault that the device cannot recover from stays.
  virtual void clearFault() = 0;
  /// Fails once there is such a fault.
  virtual Status checkUsable() const { return {}; }
  /// Makes room for kernels to print this much between two flushes.
  virtual Status reservePrinted(size_t bytes) = 0;
  /// Writes out what kernels have printed so far.
  virtual void flushPrinted() = 0;
};

}  // namespace vernier::device
