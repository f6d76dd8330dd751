// The conformance suite is plain CUDA: it includes nothing of Vernier's, and any nvcc can build it for any device.
#pragma once

#include <cuda_runtime.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#define EXPECT_CUDA(call) EXPECT_EQ(call, cudaSuccess)
#define ASSERT_CUDA(call) ASSERT_EQ(call, cudaSuccess)

/// The call fails with this code, which is then the last error, once.
#define EXPECT_FAILS(call, code)                \
  do {                                          \
    EXPECT_EQ(call, code);                      \
    EXPECT_EQ(cudaGetLastError(), code);        \
    EXPECT_EQ(cudaGetLastError(), cudaSuccess); \
  } while (false)

constexpr unsigned kAllLanes = 0xffffffffU;

template <typename T>
class DeviceArray {
 public:
  explicit DeviceArray(const std::vector<T>& values) : size_(values.size()) {
    EXPECT_CUDA(cudaMalloc(&data_, bytes()));
    EXPECT_CUDA(cudaMemcpy(data_, values.data(), bytes(), cudaMemcpyHostToDevice));
  }
  explicit DeviceArray(size_t size, T value = T()) : DeviceArray(std::vector<T>(size, value)) {}
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { EXPECT_CUDA(cudaFree(data_)); }

  operator T*() const { return data_; }
  T* data() const { return data_; }
  size_t bytes() const { return size_ * sizeof(T); }

  /// Also checks the launches so far.
  std::vector<T> read() const {
    std::vector<T> values(size_);
    EXPECT_CUDA(cudaGetLastError());
    EXPECT_CUDA(cudaMemcpy(values.data(), data_, bytes(), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  T* data_ = nullptr;
  size_t size_;
};

template <typename Function>
auto tabulate(int count, Function function) {
  std::vector<decltype(function(0))> values;
  values.reserve(count);
  for (int index = 0; index < count; ++index) values.push_back(function(index));
  return values;
}

__host__ __device__ inline unsigned scramble(unsigned value) {
  value = (value ^ value >> 16) * 0x7feb352dU;
  value = (value ^ value >> 15) * 0x846ca68bU;
  return value ^ value >> 16;
}

__device__ inline unsigned threadInBlock() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}
__device__ inline unsigned threadInGrid() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <typename Function, typename In, typename Out>
__global__ void mapKernel(const In* inputs, Out* outputs, unsigned count) {
  if (threadInGrid() < count) outputs[threadInGrid()] = Function::apply(inputs[threadInGrid()]);
}

/// Calls Function::apply on the device for each input. Inputs come from memory, so no compiler can fold them.
template <typename Function, typename Out, typename In>
std::vector<Out> mapOnDevice(const std::vector<In>& inputs) {
  const DeviceArray<In> in(inputs);
  const DeviceArray<Out> out(inputs.size());
  mapKernel<Function><<<(inputs.size() + 63) / 64, 64>>>(in.data(), out.data(), inputs.size());
  return out.read();
}

/// Declares a type for mapOnDevice, whose expression sees its input as `x`.
#define DEVICE_FUNCTION(NAME, IN, OUT, ...)                                                              \
  struct NAME {                                                                                          \
    __device__ static OUT apply(IN x) { return __VA_ARGS__; }                                            \
    static std::vector<OUT> of(const std::vector<IN>& inputs) { return mapOnDevice<NAME, OUT>(inputs); } \
  }
