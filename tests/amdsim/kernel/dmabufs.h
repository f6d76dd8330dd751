// Which files are DMABUFs, and whose. Where the kernel has none, memory files stand for them, and their names tell.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace vernier::amdsim {

enum class Exporter : uint8_t {
  None,
  /// A name that starts with "amdgpu". Only these does KFD describe, and so only these can ROCr import.
  Amdgpu,
  /// A real DMABUF, llvmpipe's, or the name "foreign". KFD's import attaches the GPU to these.
  Foreign,
  /// The name "unattachable". The import fails, as it does for every foreign DMABUF on older kernels.
  Unattachable,
};

Exporter exporterOf(int fd);
size_t dmabufBytes(int fd);
/// The words that follow "amdgpu" in the name, in hexadecimal.
std::vector<uint32_t> dmabufMetadata(int fd);

/// Exporters map page frames (VM_PFNMAP), which the driver cannot pin.
bool isDmabufMappedIn(uint64_t address, size_t bytes);

}  // namespace vernier::amdsim
