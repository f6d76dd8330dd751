// The state of the one runtime in a process. It is never destroyed, so that calls work during static destruction too.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "common/settings.h"
#include "runtime/core/graphics/external.h"
#include "runtime/core/graphics/graphics.h"
#include "runtime/core/images/image_objects.h"
#include "runtime/core/memory/pool.h"
#include "runtime/core/memory/virtual_memory.h"
#include "runtime/core/modules/module.h"
#include "runtime/core/streams/event.h"

namespace vernier::core {

class Runtime {
 public:
  /// Costs next to nothing: devices are looked for by the first call of `start`.
  static Runtime& instance();

  /// Gives the same answer for as long as the settings stay the same.
  Status start() { return started_ && !settings().requireDevice ? Status() : startAnew(); }
  bool started() const { return started_; }
  /// Such a process has its parent's objects, and none of the threads that serve them.
  bool isForkedChild() const { return isForkedChild_; }
  /// After a start, whether or not it succeeded. Nothing if there is a GPU, or none was looked for.
  const std::optional<Error>& whyNoGpu() const { return whyNoGpu_; }

  // These need a successful start.
  static const Settings& settings() { return *processSettings(); }
  int deviceCount() const { return static_cast<int>(contexts_.size()); }
  /// The primary one.
  Result<Context*> context(int ordinal) const;
  /// The calling thread's, or else the primary one of the device that it has chosen.
  Context& currentContext() const;
  static void setCurrentContext(Context& context);
  /// What a call of the runtime API does before it works in the current context.
  static Status adopt(Context& context);

  Context& createContext(Context& primary);
  void destroyContext(Context& context);
  Result<Context*> findContext(uintptr_t handle) const;
  std::vector<Context*> allContexts() const;

  /// Also understands the handles of the default streams, which are the current context's.
  Result<std::shared_ptr<Stream>> stream(cudaStream_t handle);

  /// Set while a call that was compiled for the per-thread default stream runs.
  static inline thread_local bool defaultStreamIsPerThread = false;
  /// Unless the thread has chosen one already.
  static void suggestCurrentContext(const Context& context);

  /// To be called when a wait has ended.
  void trimPools();
  /// Waits for all devices, since any of them may be using memory that is about to go.
  Status synchronizeAll();

  /// Waits for the context's work, and then destroys all that was made in it.
  /// Fails if the device has a fault that it cannot recover from. The context is emptied all the same.
  Status reset(Context& context);

  Allocations allocations{[this] {
    for (const std::shared_ptr<Pool>& pool : pools.all()) pool->trimTo(0);
  }};
  Programs programs{allocations};
  VirtualMemory virtualMemory{allocations};
  HandleTable<const void*, Module> modules{"a module or a library"};
  HandleTable<cudaStream_t, Stream> streams{"a stream"};
  HandleTable<cudaEvent_t, Event> events{"an event"};
  ArrayTable arrays{"an array"};
  MipmappedArrayTable mipmappedArrays{"a mipmapped array"};
  HandleTable<cudaSurfaceObject_t, ImageObject> surfaces{"a surface object", cudaErrorInvalidValue};
  HandleTable<cudaTextureObject_t, ImageObject> textures{"a texture object", cudaErrorInvalidValue};
  HandleTable<cudaExternalMemory_t, ExternalMemory> externalMemories{"external memory"};
  HandleTable<cudaExternalSemaphore_t, ExternalSemaphore> externalSemaphores{"an external semaphore"};
  HandleTable<cudaGraphicsResource_t, GraphicsResource> graphicsResources{"a graphics resource"};
  HandleTable<cudaMemPool_t, Pool> pools{"a memory pool", cudaErrorInvalidValue};
  /// For the older GL calls, which know a resource by its buffer's name.
  std::map<unsigned, cudaGraphicsResource_t> glBuffers;
  std::mutex glBuffersMutex;

 private:
  Status startAnew();
  Runtime();
  Status findDevices();

  std::mutex starting_;
  const Result<Settings>* triedSettings_ = nullptr;
  std::optional<Error> whyNoGpu_;
  Status startStatus_;
  std::atomic<bool> started_ = false;
  bool isForkedChild_ = false;
  std::vector<std::unique_ptr<Context>> contexts_;
  mutable std::mutex createdMutex_;
  std::vector<std::unique_ptr<Context>> created_;
};

}  // namespace vernier::core
