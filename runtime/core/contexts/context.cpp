#include "runtime/core/contexts/context.h"

#include "common/arithmetic.h"
#include "runtime/core/handles/handle_table.h"
#include "runtime/core/handles/memory_hook.h"

namespace vernier::core {
namespace {

Error unreachable(cudaError_t code, const Context& user, const Context& owner) {
  return fail(code,
              "device {} cannot reach the memory of device {}; that takes a direct link, or a large BAR (Resizable BAR "
              "in the firmware's settings)",
              user.ordinal(), owner.ordinal());
}

}  // namespace

Context::Context(std::shared_ptr<device::Device> device, int ordinal, Context* primary)
    : StreamGroup(*this, std::move(device)),
      handle(nextHandle()),
      ordinal_(ordinal),
      primary_(primary != nullptr ? *primary : *this) {}

Status Context::setPeerAccess(const Context& peer, bool allowed) {
  // Access is a matter between devices, so what one of several contexts has asked for is never taken back.
  const bool isForGood = !isPrimary() || !peer.isPrimary();
  if (isForGood && allowed && device().canReach(peer.device())) TRY(primary_.reach(peer.primary_));
  const std::lock_guard lock(peersMutex_);
  if (peers_.contains(&peer) == allowed) {
    return fail(allowed ? cudaErrorPeerAccessAlreadyEnabled : cudaErrorPeerAccessNotEnabled,
                "device {} {} access to device {}", ordinal_, allowed ? "already has" : "has no", peer.ordinal_);
  }
  if (!device().canReach(peer.device())) return unreachable(cudaErrorPeerAccessUnsupported, *this, peer);
  if (!isForGood && !reachedForGood_.contains(&peer)) TRY(device().setPeerAccess(peer.device(), allowed));
  if (allowed) peers_.insert(&peer);
  if (!allowed) peers_.erase(&peer);
  return {};
}

Status Context::reach(const Context& peer) {
  if (!device().canReach(peer.device())) return unreachable(cudaErrorInvalidDevice, *this, peer);
  const std::lock_guard lock(peersMutex_);
  TRY(device().setPeerAccess(peer.device(), true));
  reachedForGood_.insert(&peer);
  return {};
}

Result<char*> Context::heap() {
  const std::lock_guard lock(heapMutex_);
  if (heap_) return heap_->address();
  // With as much again for the headers of small blocks, and for what is lost by rounding up large ones.
  constexpr size_t kWordBytes = size_t{64} * abi::DeviceHeap::kGranuleBytes;
  abi::DeviceHeap header{static_cast<uint32_t>(2 * divideRoundingUp(heapBytes_ + 1, kWordBytes)), 0, 0, 0};
  const size_t bitmapBytes = header.words * sizeof(uint64_t);
  std::unique_ptr<device::Memory> memory =
      TRY(device().allocate(sizeof header + bitmapBytes + header.words * kWordBytes, device::MemoryKind::Device));
  const device::Rows start{.address = memory->address(), .pitch = sizeof header + bitmapBytes, .home = &device()};
  char* source = reinterpret_cast<char*>(&header);
  TRY(runNow(device::Fill{start, {start.pitch}}));
  TRY(runNow(device::Copy{
      start, {.address = source, .pitch = sizeof header, .hostAddress = source, .pageable = true}, {sizeof header}}));
  tellOfMemory(MemoryEvent::HeapAdded, {memory->address(), start.pitch + header.words * kWordBytes});
  heap_ = std::move(memory);
  return heap_->address();
}

Status Context::setHeapBytes(size_t bytes) {
  const std::lock_guard lock(heapMutex_);
  if (heap_ && bytes != heapBytes_)
    return fail(cudaErrorInvalidValue,
                "the heap has its {} bytes already; set the limit before code that calls malloc is used",
                heapBytes_.load());
  if (bytes > device().properties().totalGlobalMem)
    return fail(cudaErrorMemoryAllocation, "a heap of {} bytes does not fit the device", bytes);
  heapBytes_ = bytes;
  return {};
}

void Context::reset() {
  heap_.reset();
  heapBytes_ = kDefaultHeapBytes;
  cacheConfig = cudaFuncCachePreferNone;
  fetchGranularity = kDefaultFetchGranularity;
  defaultPool = currentPool = nullptr;
  isUsedByRuntimeApi = false;
  stackBytes = kDefaultStackBytes;
  printBytes = device::kDefaultPrintBytes;
  mostPendingLaunches = kDefaultPendingLaunches;
  syncDepth = kDefaultSyncDepth;
  resetStreams();
}

}  // namespace vernier::core
