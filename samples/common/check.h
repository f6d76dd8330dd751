#pragma once

#include <cuda_runtime.h>

#include <stdexcept>

inline void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}
