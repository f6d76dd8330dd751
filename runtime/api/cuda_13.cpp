#include "runtime/api/cuda_13.h"

#include <cstring>

#include "runtime/core/operations/contexts/devices.h"

namespace vernier::api {
namespace {

/// Fields that follow one another in both layouts.
struct Stretch {
  size_t start;
  size_t end;
  size_t startIn13;
};

constexpr std::array<Stretch, 10> kStretches{{
    {0, offsetof(cudaDeviceProp, clockRate), 0},
    {offsetof(cudaDeviceProp, totalConstMem), offsetof(cudaDeviceProp, deviceOverlap), 352},
    {offsetof(cudaDeviceProp, multiProcessorCount), offsetof(cudaDeviceProp, kernelExecTimeoutEnabled), 384},
    {offsetof(cudaDeviceProp, integrated), offsetof(cudaDeviceProp, computeMode), 388},
    {offsetof(cudaDeviceProp, maxTexture1D), offsetof(cudaDeviceProp, maxTexture1DLinear), 396},
    {offsetof(cudaDeviceProp, maxTexture2D), offsetof(cudaDeviceProp, memoryClockRate), 404},
    {offsetof(cudaDeviceProp, memoryBusWidth), offsetof(cudaDeviceProp, sharedMemPerMultiprocessor), 592},
    {offsetof(cudaDeviceProp, sharedMemPerMultiprocessor), offsetof(cudaDeviceProp, singleToDoublePrecisionPerfRatio),
     624},
    {offsetof(cudaDeviceProp, pageableMemoryAccess), offsetof(cudaDeviceProp, cooperativeMultiDeviceLaunch), 652},
    {offsetof(cudaDeviceProp, sharedMemPerBlockOptin), offsetof(cudaDeviceProp, reserved), 672},
}};

constexpr int kAttributeCount13 = 148;

}  // namespace

Result<DeviceProperties13> getProperties13(int device) {
  const cudaDeviceProp known = TRY(core::getDeviceProperties(device));
  DeviceProperties13 properties{};
  for (const auto [start, end, startIn13] : kStretches)
    std::memcpy(&properties.commonFields[startIn13], reinterpret_cast<const char*>(&known) + start, end - start);
  properties.deviceNumaId = TRY(core::getDeviceAttribute(cudaDevAttrNumaId, device));
  properties.hostNumaId = TRY(core::getDeviceAttribute(cudaDevAttrHostNumaId, device));
  return properties;
}

Result<int> findDeviceLike13(const DeviceProperties13& wanted) {
  cudaDeviceProp known{};
  for (const auto [start, end, startIn13] : kStretches)
    std::memcpy(reinterpret_cast<char*>(&known) + start, &wanted.commonFields[startIn13], end - start);
  return core::findDeviceLike(&known);
}

Result<int> getDeviceAttribute13(int attribute, int device) {
  if (attribute < cudaDevAttrMax || attribute >= kAttributeCount13)
    return core::getDeviceAttribute(static_cast<cudaDeviceAttr>(attribute), device);
  // These ask for features that no device of ours has.
  TRY(core::getDeviceProperties(device));
  return 0;
}

}  // namespace vernier::api
