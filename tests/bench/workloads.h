// The benchmark's problems. Each is one kernel over arrays of floats, the same on both sides.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

namespace vernier::bench {

/// Every kernel has the parameters (const float* a, const float* b, float* out, int size).
struct Workload {
  std::string kernel;
  int size = 0;
  std::array<unsigned, 2> threads{};
  std::array<unsigned, 2> block{};
  std::vector<float> a;
  std::vector<float> b;
  size_t outputs = 0;
  /// The right value of one output, worked out by plain C++.
  float (*expected)(const Workload&, size_t index) = nullptr;
  /// The share of outputs that may differ, where rounding can change a result outright.
  double mismatchesAllowed = 0;
};

std::vector<Workload> workloads();

/// A workload, ready on one device. Failures throw.
class Run {
 public:
  virtual ~Run() = default;
  /// Returns when the kernel has finished.
  virtual void launch() = 0;
  virtual std::vector<float> output() = 0;
};

std::unique_ptr<Run> prepareOnVernier(const Workload& workload);
std::unique_ptr<Run> prepareOnPocl(const Workload& workload);
std::string poclVersion();

}  // namespace vernier::bench
