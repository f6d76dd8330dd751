// Solves the heat equation on a plate, with the checks that a production run wants.
//
//   heat                    runs wherever it can, and says where
//   heat --require-device   refuses to run on the CPU
//   heat --double-free      frees a buffer through a stale pointer, and is stopped before that does harm

#include <scale.h>

#include <cassert>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <string_view>
#include <utility>
#include <vector>

namespace {

constexpr int kSide = 64;
constexpr int kSteps = 100;
constexpr float kRate = 0.2F;
constexpr size_t kBytes = sizeof(float) * kSide * kSide;

/// The edges stay at zero.
__global__ void step(const float* now, float* next) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int at = y * kSide + x;
  const bool inside = x > 0 && y > 0 && x < kSide - 1 && y < kSide - 1;
  next[at] =
      inside ? now[at] + kRate * (now[at - 1] + now[at + 1] + now[at - kSide] + now[at + kSide] - 4 * now[at]) : 0;
  assert(isfinite(next[at]));
}

float* allocate(const char* label) {
  float* field = nullptr;
  cudaMalloc(&field, kBytes);
  scale::setLabel(field, label);
  return field;
}

/// The plate's slowest mode keeps its shape and fades at a known rate.
std::vector<float> modeAfter(int steps) {
  constexpr double kAngle = std::numbers::pi / (kSide - 1);
  const double height = std::pow(1 - 4 * kRate * (1 - std::cos(kAngle)), steps);
  std::vector<float> field;
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) field.push_back(height * std::sin(kAngle * x) * std::sin(kAngle * y));
  }
  return field;
}

/// No call is checked, since one that fails throws.
float solve(bool doubleFree) {
  float* now = allocate("temperature");
  float* next = allocate("next temperature");
  std::vector<float> field = modeAfter(0);
  cudaMemcpy(now, field.data(), kBytes, cudaMemcpyHostToDevice);
  std::printf("Running on %s, with %zu bytes in %zu allocations\n", scale::isHostFallback() ? "the CPU" : "a GPU",
              scale::liveAllocations().bytes, scale::liveAllocations().count);

  for (int count = 0; count < kSteps; ++count) {
    step<<<dim3(kSide / 32, kSide / 8), dim3(32, 8)>>>(now, next);
    std::swap(now, next);
  }
  cudaMemcpy(field.data(), now, kBytes, cudaMemcpyDeviceToHost);
  cudaFree(now);
  cudaFree(next);
  if (doubleFree) {
    float* newer = allocate("results");
    cudaFree(now);
    cudaFree(newer);
  }

  const std::vector<float> exact = modeAfter(kSteps);
  float error = 0;
  for (size_t at = 0; at < field.size(); ++at) error = std::fmax(error, std::fabs(field[at] - exact[at]));
  return error;
}

}  // namespace

int main(int argc, char** argv) {
  bool doubleFree = false;
  for (int index = 1; index < argc; ++index) {
    const std::string_view option = argv[index];
    if (option == "--require-device") {
      scale::requireDevice();
    } else if (option == "--double-free") {
      doubleFree = true;
    } else {
      std::fputs("usage: heat [--require-device] [--double-free]\n", stderr);
      return 2;
    }
  }
  scale::Exception::setMode(scale::ExceptionMode::THROW);
  scale::setRegistryMode(scale::RegistryMode::ERROR);
  scale::setLeakDetection(true);

  try {
    const float error = solve(doubleFree);
    std::printf("Largest error after %d steps: %.1e\n", kSteps, error);
    return error < 1e-4F ? 0 : 1;
  } catch (const scale::Exception& failure) {
    std::fprintf(stderr, "heat: %s\n", failure.what());
    return 1;
  }
}
