#pragma once

namespace vernier::interop::dmabuf {

/// Whether it is a buffer of amdgpu's that was not made for VRAM.
bool isInSystemMemory(int fd);

}  // namespace vernier::interop::dmabuf
