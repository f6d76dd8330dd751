// The self-test's kernels. They are few and small, since they are compiled for every target: the runtime package has no
// compiler.
#pragma once

#include <array>

#include "scaleenv/scaleinfo/self_test/checks.h"

namespace self_test {

struct Shape {
  unsigned blocks = 1;
  unsigned threads = 1;
  size_t sharedBytes = 0;
  cudaStream_t stream = nullptr;
  bool isCooperative = false;
};

template <typename... Parameters>
struct Kernel {
  const void* address() const { return reinterpret_cast<const void*>(function); }

  void operator()(Shape shape, Parameters... arguments) const {
    std::array<void*, sizeof...(Parameters)> pointers{static_cast<void*>(&arguments)...};
    auto [blocks, threads, sharedBytes, stream, isCooperative] = shape;
    must(isCooperative ? cudaLaunchCooperativeKernel(address(), blocks, threads, pointers.data(), sharedBytes, stream)
                       : cudaLaunchKernel(address(), blocks, threads, pointers.data(), sharedBytes, stream));
  }

  void (*function)(Parameters...);
};

inline constexpr unsigned kStepFactor = 3;

struct Counters {
  unsigned added;
  unsigned subtracted;
  unsigned largest;
  unsigned wrapped;
  unsigned bits;
  float sum;
  unsigned long long wide;
};
inline constexpr unsigned kWrapAfter = 99;

struct ClockReading {
  unsigned long long nanoseconds;
  long long cycles;
};

struct Kernels {
  /// word = word * kStepFactor + addend, for so many words.
  Kernel<unsigned*, size_t, unsigned> step;
  /// The same for a texel in each thread, with a block for each row.
  Kernel<cudaSurfaceObject_t, unsigned> stepSurface;
  /// Each block reverses so many words of its own by way of shared memory, and then neighbouring pairs swap by a
  /// shuffle.
  Kernel<unsigned*, unsigned> reverse;
  /// Each thread recurses to this depth, with variables in every frame, and adds 1 + ... + depth to its word.
  Kernel<unsigned*, unsigned> recurse;
  /// Each thread updates every counter once.
  Kernel<Counters*> count;
  /// Each block adds 1 to the first word, and waits until that has this value. If it gives up, it sets the second.
  Kernel<unsigned*, unsigned> meet;
  /// Prints the number, and asserts that it is not 0.
  Kernel<unsigned> say;
  Kernel<ClockReading*> readClocks;
  /// Each thread replaces x by the texture's value at x and y in level z.
  Kernel<cudaTextureObject_t, float3*> sample;
};

extern const Kernels kKernels;

}  // namespace self_test
