// NVIDIA's fat binaries, of which only the PTX is of use. docs/formats.md gives the layout. Nothing outside the given
// bytes is read, whatever they hold.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/result.h"

namespace vernier::core {

inline constexpr std::string_view kFatBinaryMagic = "\x50\xed\x55\xba";

/// One entry of PTX, as it lies in the caller's bytes.
struct PackedPtx {
  enum class Packing : uint8_t { None, Lz4, Zstandard, Unknown };

  std::string_view bytes;
  Packing packing = Packing::None;
  uint64_t unpackedBytes = 0;
  /// Both as 10 * major + minor.
  uint32_t architecture = 0;
  uint32_t version = 0;
};

/// The fat binary that the bytes start with.
Result<std::string_view> firstFatBinaryIn(std::string_view bytes);

/// The PTX that suits our devices best, in the fat binary that the bytes start with. Nothing if it has none.
Result<std::optional<PackedPtx>> choosePtx(std::string_view bytes);

/// The text of each. It takes no memory if together they claim more than the limit on PTX.
Result<std::vector<std::string>> unpackPtx(std::span<const PackedPtx> entries);

}  // namespace vernier::core
