#include "runtime/device/host/host_queue.h"

#include <algorithm>
#include <cstring>

#include "common/log.h"
#include "runtime/device/command_thread.h"
#include "runtime/device/host/variants.h"
#include "runtime/device/host/wild_pointers.h"
#include "runtime/device/host_path.h"
#include "runtime/device/rows.h"
#include "runtime/device/stopwatch.h"
#include "runtime/device/symbols.h"
#include "runtime/device/threads.h"

namespace vernier::device::host {
namespace {

/// Counts a queue's finished commands. Only the queue's thread advances it, and any may wait.
class HostTimeline final : public Timeline {
 public:
  bool reached(uint64_t value) const override { return value_ >= value; }

  void wait(uint64_t value) override {
    if (spinBriefly([&] { return reached(value); })) return;
    std::unique_lock lock(mutex_);
    while (true) {
      wakeAt_ = std::min<uint64_t>(wakeAt_, value);
      if (reached(value)) return;
      advanced_.wait(lock);
    }
  }

  void advance() {
    // A thread that waits for the end of a long queue is not woken for each command on the way.
    if (++value_ < wakeAt_) return;
    const std::lock_guard lock(mutex_);
    wakeAt_ = UINT64_MAX;
    advanced_.notify_all();
  }

 private:
  std::atomic<uint64_t> value_ = 0;
  std::atomic<uint64_t> wakeAt_ = UINT64_MAX;
  std::mutex mutex_;
  std::condition_variable advanced_;
};

const char* describePath(const abi::HostVariant* variant, bool isGeneral) {
  if (variant == nullptr) return "general path, as fibers";
  if (isGeneral) return "general path, with AVX2";
  return variant->isa == abi::HostIsa::Avx512 ? "vector path, with AVX-512" : "vector path, with AVX2";
}

std::string_view whyGeneral(const HostKernel& kernel, HostPathChoice choice, bool overlap) {
  if (choice == HostPathChoice::General) return "SCALE_HOST_PATH is general";
  if (choice == HostPathChoice::Scalar) return "SCALE_HOST_PATH is scalar";
  if (usableHostPath(choice) == HostPathChoice::Scalar) return "this CPU lacks AVX2";
  if (!kernel.whyGeneral.empty()) return kernel.whyGeneral;
  if (kernel.code->variantCount == 0) return "it was compiled without vector code";
  return overlap ? "two of its parameters point at the same memory" : "blockDim.x is not a multiple of its SIMD width";
}

/// Owns the thread that runs a stream's commands. One thread at a time may submit.
class HostQueue final : public Queue {
 public:
  HostQueue(WorkerPool& workers, Reports& reports, FirstUseWarning& warning, HostPathChoice path)
      : workers_(workers), reports_(reports), warning_(warning), path_(path) {}

  Result<Point> submit(Command&& command) override {
    if (std::holds_alternative<Launch>(command)) warning_.printOnce();
    TRY(thread_.add(std::move(command), submitted_ + 1));
    return Point{timeline_, ++submitted_};
  }

  void setPriority(int priority) override { priority_ = priority; }

 private:
  void serve(const Command& command) {
    if (reports_.faulted() && !std::holds_alternative<HostCall>(command)) return;
    const std::shared_ptr<Stopwatch>* place = stopwatchOf(command);
    Stopwatch* stopwatch = place != nullptr ? place->get() : nullptr;
    // A launch starts it once it knows its path.
    if (stopwatch != nullptr && !std::holds_alternative<Launch>(command)) stopwatch->start(hostTime());
    std::visit([this](const auto& each) { this->execute(each); }, command);
    if (stopwatch != nullptr) stopwatch->stop(hostTime());
  }

  static void execute(Copy copy) {
    copy.to.hostAddress = copy.to.address;
    copy.from.hostAddress = copy.from.address;
    copyOnHost(copy);
  }

  static void execute(const Fill& fill) {
    forEachRow(fill.to, fill.to, fill.extent,
               [&](size_t offset, size_t) { std::memset(fill.to.address + offset, fill.value, fill.extent.rowBytes); });
  }

  static void execute(const Wait& wait) { wait.point.wait(); }
  static void execute(const HostCall& call) { call.function(); }

  static void execute(const Timestamp& stamp) { *stamp.time = hostTime(); }

  void execute(const Launch& launch) {
    const auto& kernel = static_cast<const HostKernel&>(*launch.kernel);
    const bool overlap = parametersOverlap(kernel.overlaps, launch);
    const uint32_t vectorVariants = path_ == HostPathChoice::General ? 0 : kernel.code->variantCount;
    const abi::HostVariant* variant = chooseVariant({kernel.code->variants, vectorVariants}, launch, path_);
    const bool isGeneral = variant == nullptr;
    if (isGeneral) variant = chooseVariant(kernel.generalVariants, launch, path_);
    if (overlap && variant != nullptr && variant->lanes < abi::kWarpSize) variant = nullptr;
    if (isLogged(LogTopic::Device))
      trace(LogTopic::Device, "{} takes the {}", demangled(kernel.name), describePath(variant, isGeneral));
    if (launch.stopwatch) {
      launch.stopwatch->path = {describePath(variant, isGeneral),
                                isGeneral || variant == nullptr ? whyGeneral(kernel, path_, overlap) : ""};
      launch.stopwatch->start(hostTime());
    }

    // A parameter may be of a type that is aligned more strictly than the heap.
    if (const Status reserved = parameters_.reserve(launch.parameters.size()); !reserved.ok())
      return reports_.setFault(reserved.error());
    std::ranges::copy(launch.parameters, parameters_.data());
    watchForWildPointers();
    workers_.run({launch, kernel, variant, isGeneral, parameters_.data(), overlap || kernel.needsLockstep}, priority_);
  }

  WorkerPool& workers_;
  Reports& reports_;
  FirstUseWarning& warning_;
  HostPathChoice path_;
  std::atomic<int> priority_ = kLeastPriority;
  Mapping parameters_;
  std::shared_ptr<HostTimeline> timeline_ = std::make_shared<HostTimeline>();
  uint64_t submitted_ = 0;
  CommandThread thread_{[this](const Command& command) { serve(command); }, [this](uint64_t) { timeline_->advance(); }};
};

}  // namespace

std::unique_ptr<Queue> createQueue(WorkerPool& workers, Reports& reports, FirstUseWarning& warning,
                                   HostPathChoice path) {
  return std::make_unique<HostQueue>(workers, reports, warning, path);
}

}  // namespace vernier::device::host
