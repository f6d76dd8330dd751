// Each program here is a list of cases, of which its argument names one.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>

inline std::map<std::string, void (*)()>& cases() {
  static std::map<std::string, void (*)()> byName;
  return byName;
}

#define CASE(NAME)                                                 \
  void NAME();                                                     \
  const bool NAME##IsListed = cases().emplace(#NAME, NAME).second; \
  void NAME()

/// With no argument it runs them all.
inline int runCases(int argc, char** argv) {
  for (const auto& [name, body] : cases()) {
    if (argc < 2 || name == argv[1]) body();
  }
  cudaDeviceSynchronize();
  return argc < 2 || cases().contains(argv[1]) ? 0 : 2;
}

template <typename T = int>
T* unwritten(size_t count) {
  T* memory = nullptr;
  cudaMalloc(&memory, count * sizeof(T));
  return memory;
}

template <typename T = int>
T* zeros(size_t count) {
  T* memory = unwritten<T>(count);
  cudaMemset(memory, 0, count * sizeof(T));
  cudaDeviceSynchronize();
  return memory;
}

inline cudaStream_t newStream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

__device__ inline unsigned threadInGrid() { return blockIdx.x * blockDim.x + threadIdx.x; }
