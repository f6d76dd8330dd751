#include "runtime/core/modules/fat_binary.h"

#include <lz4.h>
#include <zstd.h>

#include <tuple>

#include "common/abi/ptx_container.h"
#include "common/bytes.h"

namespace vernier::core {
namespace {

using Packing = PackedPtx::Packing;

struct Header {
  uint32_t magic;
  uint16_t version;
  uint16_t headerBytes;
  uint64_t entryBytes;
};

struct EntryHeader {
  uint16_t kind;
  uint16_t version;
  uint32_t headerBytes;
  uint64_t paddedBytes;
  uint32_t packedBytes;
  uint32_t optionsOffset;
  uint16_t minorVersion;
  uint16_t majorVersion;
  uint32_t architecture;
  uint32_t nameOffset;
  uint32_t nameBytes;
  uint64_t flags;
  uint64_t unused;
  uint64_t unpackedBytes;
};
static_assert(sizeof(Header) == 16 && sizeof(EntryHeader) == 64);

constexpr uint16_t kPtxKind = 1;
constexpr uint64_t kLz4Flag = 0x2000;
constexpr uint64_t kZstandardFlag = 0x8000;
/// One byte of LZ4 never stands for more.
constexpr uint64_t kGreatestLz4Ratio = 255;

template <typename... Values>
Error damaged(Format<Values...> format, const Values&... values) {
  return failure("the fat binary is damaged: {}", formatted(format, values...));
}

Packing packingOf(const EntryHeader& header) {
  switch (header.flags & (kLz4Flag | kZstandardFlag)) {
    case 0: return header.packedBytes == 0 ? Packing::None : Packing::Unknown;
    case kLz4Flag: return Packing::Lz4;
    case kZstandardFlag: return Packing::Zstandard;
    default: return Packing::Unknown;
  }
}

Result<PackedPtx> describePtx(const EntryHeader& header, std::string_view padded) {
  if (header.packedBytes > padded.size())
    return damaged("{} bytes of packed PTX are said to lie in an entry of {}", header.packedBytes, padded.size());
  const Packing packing = packingOf(header);
  const bool isPlain = packing == Packing::None;
  return PackedPtx{isPlain ? padded : padded.substr(0, header.packedBytes), packing,
                   isPlain ? padded.size() : header.unpackedBytes, header.architecture,
                   10U * header.majorVersion + header.minorVersion};
}

/// The least is the best: the newest that the device's compute capability allows, or else the oldest.
auto preferenceOf(const PackedPtx& ptx) {
  const bool isLater = ptx.architecture > kComputeCapability;
  return std::tuple(ptx.version > kNewestPtxVersion, isLater,
                    isLater ? ptx.architecture : kComputeCapability - ptx.architecture);
}

Error wrongSize(const PackedPtx& ptx, uint64_t bytes) {
  return damaged("its PTX is said to unpack to {} bytes, and has {}", ptx.unpackedBytes, bytes);
}

Result<std::string> unpackLz4(const PackedPtx& ptx) {
  if (ptx.bytes.size() > LZ4_MAX_INPUT_SIZE || ptx.unpackedBytes > kGreatestLz4Ratio * ptx.bytes.size())
    return damaged("{} bytes of LZ4 cannot unpack to {}", ptx.bytes.size(), ptx.unpackedBytes);
  std::string text(ptx.unpackedBytes, '\0');
  const int bytes = LZ4_decompress_safe(ptx.bytes.data(), text.data(), static_cast<int>(ptx.bytes.size()),
                                        static_cast<int>(text.size()));
  if (bytes < 0) return damaged("its PTX is not LZ4 data of {} bytes", text.size());
  if (static_cast<size_t>(bytes) != text.size()) return wrongSize(ptx, bytes);
  return text;
}

Result<std::string> unpackZstandard(const PackedPtx& ptx) {
  const uint64_t stated = ZSTD_getFrameContentSize(ptx.bytes.data(), ptx.bytes.size());
  if (stated == ZSTD_CONTENTSIZE_ERROR) return damaged("its PTX is not a Zstandard frame");
  if (stated != ZSTD_CONTENTSIZE_UNKNOWN && stated != ptx.unpackedBytes) return wrongSize(ptx, stated);
  std::string text(ptx.unpackedBytes, '\0');
  const size_t bytes = ZSTD_decompress(text.data(), text.size(), ptx.bytes.data(), ptx.bytes.size());
  if (ZSTD_isError(bytes) != 0) return damaged("Zstandard cannot unpack its PTX: {}", ZSTD_getErrorName(bytes));
  if (bytes != text.size()) return wrongSize(ptx, bytes);
  return text;
}

Result<std::string> unpack(const PackedPtx& ptx) {
  switch (ptx.packing) {
    case Packing::None: return std::string(ptx.bytes);
    case Packing::Lz4: return unpackLz4(ptx);
    case Packing::Zstandard: return unpackZstandard(ptx);
    case Packing::Unknown: break;
  }
  return failure("the fat binary's PTX is packed by a method that is neither LZ4 nor Zstandard");
}

}  // namespace

Result<std::string_view> firstFatBinaryIn(std::string_view bytes) {
  if (bytes.size() < sizeof(Header))
    return failure("the fat binary is truncated: it has {} bytes, and its header needs {}", bytes.size(),
                   sizeof(Header));
  if (!bytes.starts_with(kFatBinaryMagic)) return damaged("it does not start with the magic number");
  const auto header = readAt<Header>(bytes, 0);
  if (header.version != 1) return failure("the fat binary has version {}, and only 1 is known", header.version);
  if (header.headerBytes < sizeof header) return damaged("its header is said to have {} bytes", header.headerBytes);
  if (!fitsWithin(header.headerBytes, header.entryBytes, bytes.size())) {
    return failure("the fat binary is truncated: {} bytes should follow its header of {}, and there are {} in all",
                   header.entryBytes, header.headerBytes, bytes.size());
  }
  return bytes.substr(0, header.headerBytes + header.entryBytes);
}

Result<std::optional<PackedPtx>> choosePtx(std::string_view bytes) {
  bytes = TRY(firstFatBinaryIn(bytes));
  std::optional<PackedPtx> best;
  for (size_t start = readAt<Header>(bytes, 0).headerBytes; start < bytes.size();) {
    const std::string_view rest = bytes.substr(start);
    const auto header = readAt<EntryHeader>(rest, 0);
    if (rest.size() < sizeof header || !fitsWithin(header.headerBytes, header.paddedBytes, rest.size()))
      return damaged("the entry at byte {} reaches past the end, at {}", start, bytes.size());
    if (header.headerBytes < sizeof header)
      return damaged("the entry at byte {} has a header of {} bytes", start, header.headerBytes);
    if (header.kind == kPtxKind) {
      const PackedPtx ptx = TRY(describePtx(header, rest.substr(header.headerBytes, header.paddedBytes)));
      if (!best || preferenceOf(ptx) < preferenceOf(*best)) best = ptx;
    }
    start += header.headerBytes + header.paddedBytes;
  }
  return best;
}

Result<std::vector<std::string>> unpackPtx(std::span<const PackedPtx> entries) {
  uint64_t total = 0;
  for (const PackedPtx& ptx : entries) {
    if (!fitsWithin(total, ptx.unpackedBytes, kMostPtxBytes)) {
      return failure("the fat binary's PTX claims to unpack to {} bytes{}; the limit is {}", ptx.unpackedBytes,
                     total != 0 ? formatted(", after {} of others", total) : "", kMostPtxBytes);
    }
    total += ptx.unpackedBytes;
  }
  std::vector<std::string> texts;
  for (const PackedPtx& ptx : entries) {
    std::string& text = texts.emplace_back(TRY(unpack(ptx)));
    text.resize(text.find_last_not_of('\0') + 1);
  }
  return texts;
}

}  // namespace vernier::core
