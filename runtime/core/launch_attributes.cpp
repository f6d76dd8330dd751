#include "runtime/core/launch_attributes.h"

namespace vernier::core {

Status LaunchAttributes::set(cudaLaunchAttributeID id, const cudaLaunchAttributeValue& value) {
  TRY(get(id));
  if (id == cudaLaunchAttributeClusterDimension && (value.clusterDim.x | value.clusterDim.y | value.clusterDim.z) > 1)
    return fail(cudaErrorNotSupported, "clusters need compute capability 9.0, and the device has 8.6");
  // Streams have one priority, and CUDA clamps to the range.
  if (id != cudaLaunchAttributePriority) values_[id] = value;
  return {};
}

Result<cudaLaunchAttributeValue> LaunchAttributes::get(cudaLaunchAttributeID id) const {
  if (const auto found = values_.find(id); found != values_.end()) return found->second;
  switch (id) {
    case cudaLaunchAttributeSynchronizationPolicy: {
      cudaLaunchAttributeValue value{};
      value.syncPolicy = cudaSyncPolicyAuto;
      return value;
    }
    case cudaLaunchAttributeIgnore:
    case cudaLaunchAttributeAccessPolicyWindow:
    case cudaLaunchAttributeCooperative:
    case cudaLaunchAttributeClusterDimension:
    case cudaLaunchAttributeProgrammaticStreamSerialization:
    case cudaLaunchAttributePriority:
    case cudaLaunchAttributePreferredSharedMemoryCarveout: return cudaLaunchAttributeValue{};
  }
  return fail(cudaErrorInvalidValue, static_cast<int>(id), " is not a cudaLaunchAttributeID that Vernier knows");
}

}  // namespace vernier::core
