#include "runtime/device/properties.h"

#include <algorithm>
#include <array>

#include "common/kernel_abi.h"

namespace vernier::device {

cudaDeviceProp commonProperties() {
  cudaDeviceProp properties{};
  properties.major = 8;
  properties.minor = 6;
  properties.warpSize = abi::kWarpSize;
  properties.maxThreadsPerBlock = abi::kMaxBlockThreads;
  std::ranges::copy(std::array{1024, 1024, 64}, properties.maxThreadsDim);
  std::ranges::copy(std::array{INT_MAX, 65535, 65535}, properties.maxGridSize);
  properties.maxThreadsPerMultiProcessor = 1536;
  properties.maxBlocksPerMultiProcessor = 16;
  properties.regsPerBlock = 65536;
  properties.regsPerMultiprocessor = 65536;
  properties.sharedMemPerBlock = abi::kMaxStaticSharedBytes;
  properties.sharedMemPerBlockOptin = abi::kMaxStaticSharedBytes;
  properties.sharedMemPerMultiprocessor = abi::kMaxStaticSharedBytes;
  properties.totalConstMem = abi::kMaxConstantBytes;
  properties.memPitch = INT_MAX;
  properties.textureAlignment = 256;
  properties.texturePitchAlignment = 32;
  properties.surfaceAlignment = 256;
  properties.maxSurface1D = 32768;
  std::ranges::copy(std::array{131072, 65536}, properties.maxSurface2D);
  properties.deviceOverlap = 1;
  properties.asyncEngineCount = 2;
  properties.concurrentKernels = 1;
  properties.canMapHostMemory = 1;
  properties.hostRegisterSupported = 1;
  properties.unifiedAddressing = 1;
  properties.managedMemory = 1;
  properties.concurrentManagedAccess = 1;
  properties.globalL1CacheSupported = 1;
  properties.localL1CacheSupported = 1;
  return properties;
}

}  // namespace vernier::device
