#include "tests/amdsim/clients/hsa_session.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <vector>

namespace vernier::amdsim {
namespace {

template <typename Item>
hsa_status_t collect(Item item, void* items) {
  static_cast<std::vector<Item>*>(items)->push_back(item);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t reportFault(const hsa_amd_event_t* event, void* /*data*/) {
  std::printf("fault at 0x%lx\n", event->memory_fault.virtual_address);
  std::fflush(stdout);
  _exit(HsaSession::kFaulted);
}

template <typename Packet>
void append(hsa_queue_t* queue, Packet packet, unsigned type, Fences fences) {
  auto* slot = static_cast<Packet*>(queue->base_address) + hsa_queue_add_write_index_relaxed(queue, 1) % queue->size;
  packet.header = HSA_PACKET_TYPE_INVALID;
  *slot = packet;
  __atomic_store_n(&slot->header,
                   type | (fences.barrier ? 1 : 0) << HSA_PACKET_HEADER_BARRIER |
                       fences.acquire << HSA_PACKET_HEADER_SCACQUIRE_FENCE_SCOPE |
                       fences.release << HSA_PACKET_HEADER_SCRELEASE_FENCE_SCOPE,
                   __ATOMIC_RELEASE);
}

}  // namespace

void check(hsa_status_t status) {
  if (status == HSA_STATUS_SUCCESS) return;
  const char* text = nullptr;
  hsa_status_string(status, &text);
  std::fprintf(stderr, "%s\n", text);
  _exit(1);
}

HsaSession::HsaSession(const std::string& codeObject) {
  check(hsa_init());
  check(hsa_amd_register_system_event_handler(reportFault, nullptr));
  std::vector<hsa_agent_t> agents;
  check(hsa_iterate_agents(collect<hsa_agent_t>, &agents));
  cpu_ = agents.at(0);
  gpu_ = agents.at(1);

  hsa_code_object_reader_t reader;
  check(hsa_code_object_reader_create_from_file(open(codeObject.c_str(), O_RDONLY), &reader));
  check(hsa_executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, nullptr, &executable_));
  check(hsa_executable_load_agent_code_object(executable_, gpu_, reader, nullptr, nullptr));
  check(hsa_executable_freeze(executable_, nullptr));
  queue_ = createQueue();
}

unsigned* HsaSession::allocate(Pool pool, bool allowGpu) {
  std::vector<hsa_amd_memory_pool_t> pools;
  check(hsa_amd_agent_iterate_memory_pools(pool == Pool::Vram ? gpu_ : cpu_, collect<hsa_amd_memory_pool_t>, &pools));
  const uint32_t wanted = pool == Pool::Coherent ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT
                                                 : HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED;
  std::erase_if(pools, [&](hsa_amd_memory_pool_t each) {
    uint32_t flags = 0;
    hsa_amd_memory_pool_get_info(each, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags);
    return (flags & wanted) == 0;
  });
  void* memory = nullptr;
  check(hsa_amd_memory_pool_allocate(pools.at(0), getpagesize(), 0, &memory));
  if (allowGpu) check(hsa_amd_agents_allow_access(1, &gpu_, nullptr, memory));
  return static_cast<unsigned*>(memory);
}

unsigned* HsaSession::lock(unsigned* memory) {
  void* forGpu = nullptr;
  check(hsa_amd_memory_lock(memory, sizeof *memory, &gpu_, 1, &forGpu));
  return static_cast<unsigned*>(forGpu);
}

hsa_queue_t* HsaSession::createQueue() {
  hsa_queue_t* queue = nullptr;
  check(hsa_queue_create(gpu_, 64, HSA_QUEUE_TYPE_SINGLE, nullptr, nullptr, UINT32_MAX, UINT32_MAX, &queue));
  return queue;
}

hsa_signal_t HsaSession::dispatch(hsa_queue_t* queue, const char* kernel, KernelArguments arguments, Fences fences) {
  hsa_executable_symbol_t symbol;
  check(hsa_executable_get_symbol_by_name(executable_, (std::string(kernel) + ".kd").c_str(), &gpu_, &symbol));
  hsa_kernel_dispatch_packet_t packet{};
  packet.setup = packet.workgroup_size_y = packet.workgroup_size_z = 1;
  packet.grid_size_y = packet.grid_size_z = 1;
  packet.grid_size_x = packet.workgroup_size_x = arguments.items;
  check(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT, &packet.kernel_object));
  check(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE,
                                       &packet.group_segment_size));
  check(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE,
                                       &packet.private_segment_size));
  packet.kernarg_address = std::memcpy(allocate(Pool::Coherent), &arguments, sizeof arguments);
  check(hsa_signal_create(1, 0, nullptr, &packet.completion_signal));
  append(queue, packet, HSA_PACKET_TYPE_KERNEL_DISPATCH, fences);
  return packet.completion_signal;
}

void HsaSession::waitFor(hsa_queue_t* queue, hsa_signal_t signal) {
  hsa_barrier_and_packet_t packet{};
  packet.dep_signal[0] = signal;
  append(queue, packet, HSA_PACKET_TYPE_BARRIER_AND, {});
}

void HsaSession::submit(hsa_queue_t* queue) {
  hsa_signal_store_screlease(queue->doorbell_signal, hsa_queue_load_write_index_relaxed(queue) - 1);
}

void HsaSession::finish(hsa_signal_t signal) {
  while (hsa_signal_wait_scacquire(signal, HSA_SIGNAL_CONDITION_EQ, 0, UINT64_MAX, HSA_WAIT_STATE_BLOCKED) != 0) {
  }
}

void HsaSession::run(const char* kernel, KernelArguments arguments, Fences fences) {
  const hsa_signal_t done = dispatch(queue_, kernel, arguments, fences);
  submit(queue_);
  finish(done);
}

}  // namespace vernier::amdsim
