#include "runtime/device/amd/hardware_queues.h"

#include <algorithm>
#include <cstring>

namespace vernier::device::amd {
namespace {

constexpr uint32_t kOwnPackets = 2048;
constexpr uint32_t kSharedPackets = 16384;

void onQueueError(hsa_status_t status, hsa_queue_t* /*queue*/, void* platform) {
  Error reason = rocrError(status, "run a kernel");
  reason.code = cudaErrorLaunchFailure;
  switch (static_cast<int>(status)) {
    case HSA_STATUS_ERROR_MEMORY_APERTURE_VIOLATION:
      reason = fail(cudaErrorIllegalAddress,
                    "a kernel used an address that is misaligned for an atomic or has more "
                    "than 48 bits; the GPU does not say which");
      break;
    // The memory fault's own report follows, and has the address.
    case HSA_STATUS_ERROR_MEMORY_FAULT: return;
    case HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION: reason.code = cudaErrorIllegalInstruction; break;
    case HSA_STATUS_ERROR_OUT_OF_RESOURCES:
      reason = fail(cudaErrorLaunchOutOfResources, "there is too little GPU memory left for a kernel's stacks");
      break;
    default: break;
  }
  static_cast<Platform*>(platform)->lose(std::move(reason));
}

}  // namespace

bool HardwareQueues::Ring::isIdle() {
  std::erase_if(pending, [](const SignalRef& signal) { return signal->isDone(); });
  return pending.empty();
}

void HardwareQueues::Ring::write(Packet packet, const SignalRef& done, bool ordered) {
  if (ordered) pending.clear();
  if (pending.size() == pending.capacity()) isIdle();
  pending.push_back(done);

  // The host, the copy engines and other GPUs may all touch memory between two packets.
  packet.dispatch.header |= HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                            HSA_FENCE_SCOPE_SYSTEM << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE |
                            (ordered ? 1 : 0) << HSA_PACKET_HEADER_BARRIER;
  packet.dispatch.completion_signal = done->handle();
  const auto words = std::bit_cast<std::array<uint32_t, sizeof(Packet) / 4>>(packet.dispatch);
  uint32_t* slot = static_cast<uint32_t*>(queue->base_address) + written % queue->size * words.size();
  rocr.queue_store_write_index_relaxed(queue, written + 1);
  // The GPU may take the packet as soon as it has a header.
  std::copy(words.begin() + 1, words.end(), slot + 1);
  __atomic_store_n(slot, words[0], __ATOMIC_RELEASE);
  rocr.signal_store_screlease(queue->doorbell_signal, static_cast<hsa_signal_value_t>(written++));
}

Status HardwareQueues::open(Ring& ring, uint32_t packets) {
  TRY(check(rocr.queue_create(gpu_, std::min(packets, agentInfo<uint32_t>(gpu_, HSA_AGENT_INFO_QUEUE_MAX_SIZE)),
                              HSA_QUEUE_TYPE_MULTI, onQueueError, &platform_, UINT32_MAX, UINT32_MAX, &ring.queue),
            "create a queue"));
  if (ring.isUrgent)
    TRY(check(rocr.amd_queue_set_priority(ring.queue, HSA_AMD_QUEUE_PRIORITY_HIGH), "raise a queue's priority"));
  return check(rocr.amd_profiling_set_profiler_enabled(ring.queue, 1), "turn on a queue's timestamps");
}

HardwareQueues::Ring* HardwareQueues::findIdleRing(bool isUrgent) {
  auto* idle = std::ranges::find_if(
      own_, [&](Ring& each) { return each.queue == nullptr || (each.isUrgent == isUrgent && each.isIdle()); });
  if (idle == own_.end()) idle = std::ranges::find_if(own_, &Ring::isIdle);
  if (idle != own_.end() && idle->queue == nullptr) idle->isUrgent = isUrgent;
  return idle != own_.end() ? idle : nullptr;
}

Result<bool> HardwareQueues::submit(const Packet& packet, const SignalRef& done, Lease& lease, bool streamIsIdle) {
  const std::lock_guard lock(mutex_);
  // Another stream takes a queue only once it is idle, so a lease holds while nothing has been written after it.
  Ring* ring = std::ranges::find_if(own_, [&](const Ring& each) {
    return each.queue != nullptr && each.queue == lease.queue && each.written == lease.lastIndex + 1;
  });
  if (ring == own_.end()) {
    if (!streamIsIdle) return false;
    ring = findIdleRing(lease.isUrgent);
  }
  const bool ordered = ring != nullptr;
  if (!ordered) {
    if (packet.barrier.header == HSA_PACKET_TYPE_BARRIER_AND && packet.barrier.dep_signal[0].handle != 0) return false;
    ring = &shared_;
  }
  if (ring->queue == nullptr) TRY(open(*ring, ordered ? kOwnPackets : kSharedPackets));
  if (ring->isFull()) return false;
  lease = {ordered ? ring->queue : nullptr, ring->written};
  ring->write(packet, done, ordered);
  return true;
}

bool HardwareQueues::areIdle() {
  const std::lock_guard lock(mutex_);
  return shared_.isIdle() && std::ranges::all_of(own_, &Ring::isIdle);
}

void HardwareQueues::stop() {
  const std::lock_guard lock(mutex_);
  if (shared_.queue != nullptr) rocr.queue_inactivate(shared_.queue);
  for (const Ring& ring : own_) {
    if (ring.queue != nullptr) rocr.queue_inactivate(ring.queue);
  }
}

}  // namespace vernier::device::amd
