#include "runtime/observers/sanitizer/sanitizer.h"

#include <unistd.h>

#include "runtime/core/handles/memory_hook.h"
#include "runtime/core/streams/queue_hook.h"
#include "runtime/core/streams/stream.h"
#include "runtime/observers/sanitizer/checked_queue.h"
#include "runtime/observers/sanitizer/findings.h"

extern "C" int __cxa_atexit(void (*function)(void*), void* argument, void* library);

namespace vernier::observers {
namespace {

using namespace vernier::sanitizer;
using core::MemoryEvent;
using core::Origin;

bool isMemcheck() { return options().tool == abi::CheckTool::Memcheck; }

void reportLeak(uintptr_t start, size_t bytes, const std::string& what) {
  const std::string text = formatted("Leaked {} bytes at {:#x}\n{}", bytes, start, what);
  send({formatted("{} {}", getpid(), text), 1, "", text, bytes});
}

void checkForLeak(const Region& region) {
  constexpr std::array kFreedByProgram{Origin::Device, Origin::Managed, Origin::Pinned, Origin::Pool};
  if (!options().checksLeaks || region.state == Region::State::Freed) return;
  if (region.origin && std::ranges::count(kFreedByProgram, *region.origin) != 0)
    reportLeak(region.start, region.bytes, region.describe());
  if (!region.heap) return;
  for (const HeapBlock& block : region.heap->takeLive()) reportLeak(block.start, block.bytes, block.describe());
}

void onMemory(MemoryEvent event, std::span<const char> range, const core::Allocation* allocation) {
  const auto start = reinterpret_cast<uintptr_t>(range.data());
  if (event == MemoryEvent::NamedWhileUnmapped) {
    if (isMemcheck()) reportOfCall("Invalid use of a graphics resource that is not mapped", "");
    return;
  }
  if (const RegionPointer region = event == MemoryEvent::Destroyed ? regions().find(start) : nullptr)
    checkForLeak(*region);
  regions().apply(event, range, allocation);
}

std::unique_ptr<device::Queue> onQueue(const core::Stream& stream, std::unique_ptr<device::Queue> queue) {
  device::Device& device = stream.group().device();
  if (!device.isHost()) return queue;
  return checkedQueue(std::move(queue), device, stream.isLegacy() ? 0 : stream.id());
}

class Sanitizer final : public Observer {
 public:
  explicit Sanitizer(ErrorNamer nameOf) : nameOf_(nameOf) {
    core::memoryHook = onMemory;
    core::queueHook = onQueue;
    send({});
  }

  void onExit(const Call& call, const Status& status) override {
    // The compilers' libraries have codes of their own.
    if (status.ok() || status.error().code == cudaErrorNotReady ||
        !std::string_view(call.info.name).starts_with("cu") || !isMemcheck() || !options().reportsApiErrors)
      return;
    const Error& error = status.error();
    core::currentCall = call.info.name;
    reportOfCall(formatted("Program hit {} (error {}) on CUDA API call to {}.",
                           nameOf_(static_cast<cudaError_t>(error.code)), error.code, call.info.name),
                 error.message);
  }

  void finish() const {
    // A forked child has copies of its parent's objects.
    if (getpid() != process_) return;
    awaitCheckedWork();
    for (const RegionPointer& region : *regions().snapshot()) checkForLeak(*region);
    sendRepeats();
  }

 private:
  ErrorNamer nameOf_;
  pid_t process_ = getpid();
};

std::atomic<Sanitizer*> started = nullptr;

/// A handler that is added while libraries are being finalised runs after every static destructor.
__attribute__((destructor)) void scheduleFinish() {
  if (started != nullptr) __cxa_atexit([](void*) { started.load()->finish(); }, nullptr, nullptr);
}

}  // namespace

Observer* sanitizerIfAsked(ErrorNamer nameOf) {
  static Observer* const observer = currentSession() != nullptr ? started = new Sanitizer(nameOf) : nullptr;
  return observer;
}

}  // namespace vernier::observers
