#include "runtime/core/modules/fat_binary.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "common/abi/ptx_container.h"
#include "tests/unit/fat_binaries.h"

namespace vernier::tests {
namespace {

using testing::HasSubstr;

const std::string kText = "some text, some text, some text, and some more text";

/// The PTX, or else the error.
std::string outcomeOf(std::string_view bytes) {
  const Result<std::optional<core::PackedPtx>> ptx = core::choosePtx(bytes);
  if (!ptx.ok()) return ptx.error().message;
  if (!*ptx) return "no PTX";
  const Result<std::vector<std::string>> texts = core::unpackPtx({&**ptx, 1});
  return texts.ok() ? texts->front() : texts.error().message;
}

TEST(FatBinary, EachPackingGivesTheText) {
  for (const Packing packing : kPackings) EXPECT_EQ(outcomeOf(fatBinaryOf({{kText, packing}}) + "the next"), kText);
}

TEST(FatBinary, TheNewestPtxForTheDeviceIsChosenOrElseTheOldest) {
  const auto chosenOf = [](const std::vector<uint32_t>& architectures) {
    std::vector<FatEntry> entries{{"machine code", Packing::Plain, 86, 2}};
    for (const uint32_t each : architectures) entries.push_back({std::to_string(each), Packing::Lz4, each});
    return outcomeOf(fatBinaryOf(entries));
  };
  EXPECT_EQ(chosenOf({52, 89, 80, 75}), "80");
  EXPECT_EQ(chosenOf({120, 90, 100}), "90");
  EXPECT_EQ(chosenOf({}), "no PTX");
  EXPECT_EQ(outcomeOf(fatBinaryOf({{"too new", Packing::Plain, 86, 1, 10}, {"known", Packing::Plain, 90}})), "known");
}

TEST(FatBinary, EveryTruncationIsNamed) {
  const std::string whole = fatBinaryOf({{kText, Packing::Zstandard}});
  for (size_t size = 0; size < whole.size(); ++size)
    EXPECT_THAT(outcomeOf(whole.substr(0, size)), HasSubstr("truncated"));
}

TEST(FatBinary, DamageIsNamed) {
  const std::string lz4 = fatBinaryOf({{kText, Packing::Lz4}});
  const std::string zstandard = fatBinaryOf({{kText, Packing::Zstandard}});
  const std::pair<std::string, std::string> cases[] = {
      {withField(lz4, 4, uint16_t{2}), "has version 2"},
      {withField(lz4, 6, uint16_t{0}), "header is said to have 0 bytes"},
      {withField(lz4, kTotalSizeOffset, ~uint64_t{0}), "truncated"},
      {withField(lz4, kEntryHeaderSizeOffset, 0U), "has a header of 0 bytes"},
      {withField(lz4, kPaddedSizeOffset, -uint64_t{80}), "reaches past the end"},
      {withField(lz4, kPackedSizeOffset, 1000U), "1000 bytes of packed PTX"},
      {withField(lz4, kFlagsOffset, 0x1011U), "neither LZ4 nor Zstandard"},
      {withField(lz4, kUnpackedSizeOffset, 10U), "not LZ4 data of 10 bytes"},
      {withField(lz4, kUnpackedSizeOffset, 100U), "said to unpack to 100 bytes, and has 52"},
      {withField(lz4, kUnpackedSizeOffset, kMostPtxBytes), "cannot unpack to 268435456"},
      {withField(zstandard, kContentsOffset, 0U), "not a Zstandard frame"},
      {withField(zstandard, kUnpackedSizeOffset, kMostPtxBytes), "said to unpack to 268435456 bytes, and has 52"},
      {withField(zstandard, kPackedSizeOffset, 20U), "Zstandard cannot unpack"},
      {withField(zstandard, kUnpackedSizeOffset, kMostPtxBytes + 1), "the limit is 268435456"},
      {withField(lz4, kUnpackedSizeOffset, ~uint64_t{0}), "the limit is 268435456"},
  };
  for (const auto& [bytes, cause] : cases) EXPECT_THAT(outcomeOf(bytes), HasSubstr(cause));
}

TEST(FatBinary, TheLimitHoldsForTheInputsOfALinkTogether) {
  const core::PackedPtx half{"not even read", core::PackedPtx::Packing::Zstandard, kMostPtxBytes / 2 + 1};
  EXPECT_THAT(core::unpackPtx(std::array{half, half}).error().message, HasSubstr("the limit is"));
}

TEST(FatBinary, AChangedByteGivesTextOfNoGreaterSizeOrAnError) {
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string bytes = fatBinaryOf({{kText, kPackings[round % 3]}});
    bytes[random() % bytes.size()] = static_cast<char>(random());
    const std::string outcome = outcomeOf(bytes);
    const bool isRefused = outcome.starts_with("the fat binary");
    refused += isRefused ? 1 : 0;
    EXPECT_TRUE(isRefused || outcome.size() <= kText.size() + 8) << round << ": " << outcome;
  }
  EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace vernier::tests
