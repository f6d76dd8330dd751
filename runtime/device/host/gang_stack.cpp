#include "runtime/device/host/gang_stack.h"

#include <xmmintrin.h>

#include "common/arithmetic.h"
#include "runtime/device/host/stack_sizes.h"

namespace vernier::device::host {
namespace {

/// The compiler counts a call as 32 bytes, and the smallest on the general path takes half as many.
constexpr size_t kCountingMargin = 2;
/// For each lane, what a gang's frames may take for a byte that is counted. They hold spilled vectors too.
constexpr size_t kSpillFactor = 4;

}  // namespace

size_t GangStack::plan(const abi::HostKernel& kernel, uint32_t lanes, size_t recursionBytes) {
  const size_t deepestFrame = kernel.stackBytes + kSpareStackBytes;
  threadBytes_ = kCountingMargin * (deepestFrame + kRecursionFactor * recursionBytes);
  reserveBytes_ = kSpillFactor * lanes * deepestFrame;
  bytes_ = roundUp(reserveBytes_ + kSpillFactor * lanes * threadBytes_, abi::kHostMemoryAlignment);
  return bytes_;
}

void GangStack::place(char* bottom, abi::BlockContext& context) {
  top_ = bottom + bytes_;
  context.stackLimit = bottom + reserveBytes_;
  context.threadStackBytes = threadBytes_;
}

void GangStack::run(const std::function<void()>& body) {
  body_ = &body;
  const auto main = [](void* owner) {
    auto& self = *static_cast<GangStack*>(owner);
    (*self.body_)();
    self.leave();
  };
  // A kernel that leaves early may have had denormals flushed.
  const unsigned modes = _mm_getcsr();
  switchFiber(this, &caller_, makeFiber(top_, main), 0);
  _mm_setcsr(modes);
}

void GangStack::leave() {
  Fiber abandoned = nullptr;
  switchFiber(this, &abandoned, caller_, 0);
}

}  // namespace vernier::device::host
