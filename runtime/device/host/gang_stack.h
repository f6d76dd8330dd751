// The stack of the vector path, for kernels that call functions. A worker's own has no known limit, and may be too
// small for frames that are as wide as a gang.
#pragma once

#include <functional>

#include "common/abi/host_abi.h"
#include "runtime/device/host/fiber_switch.h"

namespace vernier::device::host {

/// Owns no memory. Only the thread that runs the block may call it.
class GangStack {
 public:
  /// Works out the sizes, and returns the bytes that `place` needs. `recursionBytes` is the application's stack limit.
  size_t plan(const abi::HostKernel& kernel, uint32_t lanes, size_t recursionBytes);
  /// `bottom` is a multiple of 16.
  void place(char* bottom, abi::BlockContext& context);

  void run(const std::function<void()>& body);
  /// Makes `run` return, from anywhere within its body.
  void leave();

 private:
  size_t threadBytes_ = 0;
  size_t reserveBytes_ = 0;
  size_t bytes_ = 0;
  char* top_ = nullptr;
  const std::function<void()>* body_ = nullptr;
  Fiber caller_ = nullptr;
};

}  // namespace vernier::device::host
