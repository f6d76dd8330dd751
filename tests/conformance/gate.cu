#include "gate.h"

namespace {

__global__ void waitForGate(const volatile int* isOpen) {
  while (*isOpen == 0) __nanosleep(1000);
}

}  // namespace

Gate::Gate() {
  EXPECT_CUDA(cudaMallocHost(&isOpen_, sizeof(int)));
  *isOpen_ = 0;
}

Gate::~Gate() {
  open();
  EXPECT_CUDA(cudaFreeHost(isOpen_));
}

void Gate::close(cudaStream_t stream) const { waitForGate<<<1, 1, 0, stream>>>(isOpen_); }
