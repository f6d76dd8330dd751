#include "runtime/core/runtime.h"

#include <array>
#include <cstdlib>

#include "common/log.h"
#include "runtime/core/capture.h"
#include "runtime/core/executable.h"
#include "runtime/device/discovery.h"

namespace vernier::core {
namespace {

constexpr size_t kMostDevices = 64;

thread_local int currentOrdinal = 0;
thread_local bool hasChosenDevice = false;

/// The streams behind cudaStreamPerThread, by device. Work that they hold outlives the thread.
struct ThreadStreams {
  ~ThreadStreams() {
    for (cudaStream_t& handle : handles) {
      if (handle != nullptr) std::ignore = Runtime::instance().streams.remove(std::exchange(handle, nullptr));
    }
  }

  std::array<cudaStream_t, kMostDevices> handles{};
};

thread_local ThreadStreams threadStreams;

}  // namespace

Runtime::Runtime() { device::prepareDiscovery(); }

Runtime& Runtime::instance() {
  static auto* const runtime = new Runtime();
  return *runtime;
}

Status Runtime::start() {
  if (started_ && !settings().requireDevice) return {};
  const std::lock_guard lock(starting_);
  if (std::exchange(triedSettings_, &processSettings()) == &processSettings()) return startStatus_;
  const Status status = started_ ? device::checkRequirement(contexts_.front()->device(), settings()) : findDevices();
  // Whatever the exception mode: without this sentence the program could say only "no device".
  if (!status.ok() && (startStatus_.ok() || startStatus_.error().message != status.error().message))
    report("error", status.error().message);
  started_ = started_ || status.ok();
  return startStatus_ = status;
}

Status Runtime::findDevices() {
  if (!processSettings().ok()) return fail(cudaErrorInitializationError, processSettings().error().message);
  for (std::unique_ptr<device::Device>& found : TRY(device::discoverDevices(settings(), whyNoGpu_))) {
    if (contexts_.size() == kMostDevices) break;
    trace(LogTopic::Device, "device ", deviceCount(), " is ", found->properties().name);
    contexts_.push_back(std::make_unique<Context>(std::move(found), deviceCount()));
  }
  std::atexit([] {
    for (const std::unique_ptr<Context>& context : instance().contexts_) context->device().flushPrinted();
  });
  return {};
}

Result<Context*> Runtime::context(int ordinal) const {
  if (ordinal < 0 || ordinal >= deviceCount()) {
    return fail(cudaErrorInvalidDevice, "there is no device ", ordinal, "; the last is ", deviceCount() - 1);
  }
  return contexts_[ordinal].get();
}

Context& Runtime::currentContext() const { return *contexts_[currentOrdinal]; }

void Runtime::setCurrentContext(const Context& context) {
  currentOrdinal = context.ordinal();
  hasChosenDevice = true;
}

void Runtime::suggestCurrentContext(const Context& context) {
  if (!hasChosenDevice) currentOrdinal = context.ordinal();
}

void Runtime::trimPools() {
  for (const std::shared_ptr<Pool>& pool : pools.all()) pool->trimToThreshold();
}

Result<std::shared_ptr<Stream>> Runtime::stream(cudaStream_t handle) {
  if (handle == nullptr && defaultStreamIsPerThread) handle = cudaStreamPerThread;
  if (handle == nullptr || handle == cudaStreamLegacy) return currentContext().legacyStream();
  if (handle != cudaStreamPerThread) return streams.find(handle);
  cudaStream_t& own = threadStreams.handles[currentOrdinal];
  if (own == nullptr || !streams.find(own).ok())
    own = streams.add(std::make_shared<Stream>(currentContext(), cudaStreamDefault), {});
  return streams.find(own);
}

Status Runtime::synchronizeAll() {
  for (const std::unique_ptr<Context>& context : contexts_) std::ignore = context->synchronize();
  return currentContext().stickyError();
}

void Runtime::reset(Context& context) {
  // A fault is one of the things that a reset is for.
  std::ignore = context.synchronize();
  const auto belongs = [&](const auto& object) { return &object.context() == &context; };
  abandonCaptures(belongs);
  graphTables().executables.removeIf(belongs);
  GraphAllocation::freeAllOf(context);
  pools.removeIf(belongs);
  graphicsResources.removeIf(belongs);
  externalMemories.removeIf(belongs);
  externalSemaphores.removeIf(belongs);
  surfaces.removeIf(belongs);
  textures.removeIf(belongs);
  mipmappedArrays.removeIf(belongs);
  arrays.removeIf(belongs);
  events.removeIf(belongs);
  streams.removeIf(belongs);
  allocations.removeAllOf(context);
  programs.unloadFrom(context);
  for (const std::unique_ptr<Context>& other : contexts_) {
    std::ignore = context.setPeerAccess(*other, false);
    std::ignore = other->setPeerAccess(context, false);
  }
  context.reset();
}

}  // namespace vernier::core
