// on_vernier [KERNEL...] times the kernels in CUDA, and checks each element of their results against plain loops.

#include "tests/bench/applications/kernels.h"
#include "tests/bench/applications/loops.h"

namespace vernier::bench {
namespace {

constexpr int kStridingBlocks = 120;

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "on_vernier: %s\n", cudaGetErrorString(error));
  std::exit(1);
}

template <typename T>
class DeviceCopy {
 public:
  explicit DeviceCopy(const std::vector<T>& values) {
    check(cudaMalloc(&data_, values.size() * sizeof(T)));
    check(cudaMemcpy(data_, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  }
  DeviceCopy(const DeviceCopy&) = delete;
  DeviceCopy& operator=(const DeviceCopy&) = delete;
  ~DeviceCopy() { cudaFree(data_); }

  T* data() const { return data_; }

 private:
  T* data_ = nullptr;
};

template <typename K>
__global__ void runItems(const typename K::In* in, const int* table, typename K::Out* out, Extent items) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if constexpr (K::kShape.indexing == Indexing::BlockEach) {
    K::run(in, table, out, items.x, blockIdx.x);
  } else if constexpr (K::kShape.indexing == Indexing::GridStride) {
    for (int i = x; i < items.x; i += blockDim.x * gridDim.x) K::run(in, table, out, items.x, i);
  } else if constexpr (K::kShape.indexing == Indexing::Line) {
    if (x < items.x) K::run(in, table, out, items.x, x);
  } else if constexpr (K::kShape.indexing != Indexing::Volume) {
    if (x < items.x && y < items.y) K::run(in, table, out, items.x, x, y);
  } else {
    const int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < items.x && y < items.y && z < items.z) K::run(in, table, out, items.x, x, y, z);
  }
}

dim3 gridOf(const Shape& shape) {
  if (shape.indexing == Indexing::GridStride) return kStridingBlocks;
  const auto blocks = [](int items, int each) { return static_cast<unsigned>((items + each - 1) / each); };
  return {blocks(shape.items.x, shape.block.x), blocks(shape.items.y, shape.block.y),
          blocks(shape.items.z, shape.block.z)};
}

/// Reals may differ in their rounding, as one side fuses products with sums.
template <typename T>
bool agree(T got, T expected) {
  if constexpr (std::is_floating_point_v<T>) return std::abs(got - expected) <= 1e-4 * (1 + std::abs(expected));
  return got == expected;
}

template <typename K>
bool timeAndCheck() {
  const auto input = inputOf<K>();
  const auto table = K::table();
  auto got = emptyOutputOf<K>(), expected = got;
  const DeviceCopy deviceInput(input);
  const DeviceCopy deviceTable(table);
  const DeviceCopy deviceOutput(got);
  const Shape shape = K::kShape;
  printBestTime(shape.name, [&] {
    runItems<K><<<gridOf(shape), dim3(shape.block.x, shape.block.y, shape.block.z)>>>(
        deviceInput.data(), deviceTable.data(), deviceOutput.data(), shape.items);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
  });
  check(cudaMemcpy(got.data(), deviceOutput.data(), got.size() * sizeof(got[0]), cudaMemcpyDeviceToHost));
  runInLoops<K>(input.data(), table.data(), expected.data(), shape.items);
  const auto wrong = std::mismatch(got.begin(), got.end(), expected.begin(), agree<typename K::Out>).first;
  if (wrong != got.end()) std::fprintf(stderr, "%s: element %td is wrong\n", shape.name, wrong - got.begin());
  return wrong == got.end();
}

}  // namespace
}  // namespace vernier::bench

int main(int argc, char** argv) {
  using namespace vernier::bench;
  int wrong = 0;
  AllKernels::forChosen({argv + 1, argv + argc}, [&]<typename K>(K) { wrong += timeAndCheck<K>() ? 0 : 1; });
  return wrong;
}
