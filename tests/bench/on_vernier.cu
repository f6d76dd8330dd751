#include <map>
#include <stdexcept>

#include "tests/bench/workloads.h"

namespace vernier::bench {
namespace {

#define KERNELS(...) __VA_ARGS__
#define KERNEL __global__
#define GLOBAL
#define SHARED __shared__
#define BARRIER __syncthreads()
#define LOCAL_X threadIdx.x
#define LOCAL_Y threadIdx.y
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)
#define GLOBAL_Y (blockIdx.y * blockDim.y + threadIdx.y)
#include "tests/bench/kernels.inc"

void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

using Buffer = std::unique_ptr<float, cudaError_t (*)(void*)>;

Buffer upload(const std::vector<float>& values) {
  float* memory = nullptr;
  check(cudaMalloc(&memory, values.size() * sizeof(float)));
  Buffer buffer(memory, cudaFree);
  check(cudaMemcpy(memory, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice));
  return buffer;
}

class VernierRun final : public Run {
 public:
  explicit VernierRun(const Workload& work)
      : work_(work), a_(upload(work.a)), b_(upload(work.b)), out_(upload(std::vector<float>(work.outputs))) {}

  void launch() override {
    static const std::map<std::string, void (*)(const float*, const float*, float*, int)> kKernels{
        {"saxpy", saxpy}, {"mandelbrot", mandelbrot}, {"matrix_product", matrix_product}};
    const dim3 block(work_.block[0], work_.block[1]);
    const auto kernel = kKernels.at(work_.kernel);
    kernel<<<dim3(work_.threads[0] / block.x, work_.threads[1] / block.y), block>>>(a_.get(), b_.get(), out_.get(),
                                                                                    work_.size);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
  }

  std::vector<float> output() override {
    std::vector<float> values(work_.outputs);
    check(cudaMemcpy(values.data(), out_.get(), values.size() * sizeof(float), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  const Workload& work_;
  Buffer a_;
  Buffer b_;
  Buffer out_;
};

}  // namespace

std::unique_ptr<Run> prepareOnVernier(const Workload& workload) { return std::make_unique<VernierRun>(workload); }

}  // namespace vernier::bench
