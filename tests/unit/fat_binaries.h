// Writes fat binaries in NVIDIA's format, byte by byte and with none of the reader's definitions.
#pragma once

#include <lz4.h>
#include <zstd.h>

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

namespace vernier::tests {

enum class Packing : uint8_t { Plain, Lz4, Zstandard };
inline constexpr Packing kPackings[] = {Packing::Plain, Packing::Lz4, Packing::Zstandard};

// From the start of a fat binary, for its first entry.
inline constexpr size_t kTotalSizeOffset = 8;
inline constexpr size_t kEntryHeaderSizeOffset = 20;
inline constexpr size_t kPaddedSizeOffset = 24;
inline constexpr size_t kPackedSizeOffset = 32;
inline constexpr size_t kFlagsOffset = 56;
inline constexpr size_t kUnpackedSizeOffset = 72;
inline constexpr size_t kContentsOffset = 96;

template <typename T>
std::string withField(std::string bytes, size_t offset, T value) {
  std::memcpy(&bytes[offset], &value, sizeof value);
  return bytes;
}

struct FatEntry {
  std::string contents;
  Packing packing = Packing::Plain;
  uint32_t architecture = 75;
  /// 1 is PTX, and 2 is machine code.
  uint16_t kind = 1;
  uint16_t majorVersion = 8;
};

inline std::string packed(const std::string& text, Packing packing) {
  if (packing == Packing::Plain) return text;
  std::string bytes(ZSTD_compressBound(text.size()) + LZ4_compressBound(static_cast<int>(text.size())), '\0');
  bytes.resize(packing == Packing::Lz4 ? LZ4_compress_default(text.data(), bytes.data(), static_cast<int>(text.size()),
                                                              static_cast<int>(bytes.size()))
                                       : ZSTD_compress(bytes.data(), bytes.size(), text.data(), text.size(), 1));
  return bytes;
}

inline std::string fatBinaryOf(const std::vector<FatEntry>& entries) {
  std::string whole;
  const auto add = [&](auto... fields) { (whole.append(reinterpret_cast<const char*>(&fields), sizeof fields), ...); };
  add(0xba55ed50U, uint16_t{1}, uint16_t{16}, uint64_t{0});
  for (const auto& [contents, packing, architecture, kind, majorVersion] : entries) {
    const bool isPacked = packing != Packing::Plain;
    const std::string bytes = packed(contents + '\0', packing);
    const uint64_t padded = (bytes.size() + 7) / 8 * 8;
    const uint64_t flags = 0x11 | (packing == Packing::Lz4 ? 0x2000 : 0) | (packing == Packing::Zstandard ? 0x8000 : 0);
    add(kind, uint16_t{0x101}, 80U, padded, static_cast<uint32_t>(isPacked ? bytes.size() : 0), 64U, uint16_t{0},
        majorVersion, architecture, 0U, 0U, flags, uint64_t{0}, uint64_t{isPacked ? contents.size() + 1 : 0}, 72U, 0U,
        uint64_t{0});
    whole += bytes + std::string(padded - bytes.size(), '\0');
  }
  return withField(whole, kTotalSizeOffset, uint64_t{whole.size() - 16});
}

}  // namespace vernier::tests
