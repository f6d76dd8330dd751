// What the kernel driver knows of a buffer on the shim. A buffer is a memory file, whose name says all of this. The
// simulator reads the metadata there, and so can a test.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

struct ShimBuffer {
  /// Nothing for a file of another kind.
  static std::optional<ShimBuffer> of(int dmabuf) {
    std::error_code closed;
    std::istringstream name(std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(dmabuf), closed).string());
    std::string kind;
    ShimBuffer buffer;
    char separator = 0;
    std::getline(name, kind, '-');
    name >> std::hex >> buffer.domains >> separator >> buffer.flags >> separator >> buffer.tiling;
    if (!name || kind != "/memfd:amdgpu") return std::nullopt;
    for (uint32_t word = 0; name >> word;) buffer.metadata.push_back(word);
    return buffer;
  }

  std::string fileName() const {
    std::ostringstream name;
    name << "amdgpu-" << std::hex << domains << ',' << flags << ',' << tiling;
    for (const uint32_t word : metadata) name << ' ' << word;
    return name.str();
  }

  /// A buffer that may be in either is put in VRAM while there is room.
  bool isInVram() const { return (domains & 4) != 0; }
  /// On gfx12, where that is a bit in the page table.
  bool isCompressedByPage() const { return (flags & 1 << 16) != 0; }

  /// AMDGPU_GEM_DOMAIN bits.
  uint64_t domains = 0;
  /// AMDGPU_GEM_CREATE bits.
  uint64_t flags = 0;
  /// AMDGPU_TILING fields.
  uint64_t tiling = 0;
  std::vector<uint32_t> metadata;
};

/// The descriptors of the buffers that Vernier has exported from a graphics driver, which it keeps from 512 up.
inline std::vector<int> sharedFiles() {
  std::vector<int> files;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    const int file = std::stoi(entry.path().filename());
    if (file >= 512 && ShimBuffer::of(file)) files.push_back(file);
  }
  return files;
}
