// The least that a program needs to run kernels on ROCr, with nothing of Vernier's runtime.
#pragma once

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

#include <string>

namespace vernier::amdsim {

struct Fences {
  bool barrier = true;
  hsa_fence_scope_t acquire = HSA_FENCE_SCOPE_SYSTEM;
  hsa_fence_scope_t release = HSA_FENCE_SCOPE_SYSTEM;
};

struct KernelArguments {
  unsigned* to = nullptr;
  const unsigned* from = nullptr;
  unsigned value = 0;
  /// Of the one work-group. The kernel is not told.
  uint16_t items = 1;
};

/// Any failure ends the process. A memory fault does so with the status kFaulted.
class HsaSession {
 public:
  static constexpr int kFaulted = 3;
  enum class Pool : uint8_t { Coherent, System, Vram };

  explicit HsaSession(const std::string& codeObject);

  /// One page.
  unsigned* allocate(Pool pool, bool allowGpu = true);
  unsigned* lock(unsigned* memory);
  hsa_queue_t* createQueue();

  /// The packets wait for `submit`. `dispatch` returns its packet's completion signal.
  hsa_signal_t dispatch(hsa_queue_t* queue, const char* kernel, KernelArguments arguments, Fences fences = {});
  static void waitFor(hsa_queue_t* queue, hsa_signal_t signal);
  static void submit(hsa_queue_t* queue);
  static void finish(hsa_signal_t signal);

  /// All of that for one kernel.
  void run(const char* kernel, KernelArguments arguments, Fences fences = {});

 private:
  hsa_agent_t cpu_{};
  hsa_agent_t gpu_{};
  hsa_executable_t executable_{};
  hsa_queue_t* queue_ = nullptr;
};

void check(hsa_status_t status);

}  // namespace vernier::amdsim
