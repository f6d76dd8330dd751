// The structures of the runtime API that CUDA 13 lays out differently.
#pragma once

#include <array>

#include "runtime/api/face.h"

namespace vernier::api {

/// cudaDeviceProp. It lacks eight fields of CUDA 12's, and has seven more at its end.
struct DeviceProperties13 {
  alignas(size_t) std::array<char, 756> commonFields;
  int deviceNumaConfig;
  int deviceNumaId;
  int mpsEnabled;
  int hostNumaId;
  unsigned gpuPciDeviceID;
  unsigned gpuPciSubsystemID;
  int hostNumaMultinodeIpcSupported;
  std::array<int, 56> reserved;
};
static_assert(sizeof(DeviceProperties13) == 1008);

/// cudaResourceDesc.
struct ResourceDescription13 {
  cudaResourceDesc commonFields;
  std::array<int, 18> reserved{};
  unsigned flags = 0;
};
static_assert(sizeof(ResourceDescription13) == 144);

Result<DeviceProperties13> getProperties13(int device);
Result<int> findDeviceLike13(const DeviceProperties13& wanted);
Result<int> getDeviceAttribute13(int attribute, int device);

}  // namespace vernier::api
