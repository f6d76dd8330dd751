#include "common/abi/container.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

namespace vernier {
namespace {

using namespace std::string_view_literals;
using testing::HasSubstr;

Container example() {
  return {"a.cu", {{"k", {{0, 8}}, 16, 256}}, {{"v", 4}}, {{ImageKind::AmdCode, 1, "gfx1100", "E\0F"sv}}};
}

/// Programs hold these bytes, so they must read the same in every later release.
constexpr std::string_view kVersion1 =
    "VERNIER\0"
    "\1\0\0\0"
    "\x89\0\0\0\0\0\0\0"
    "\4\0\0\0\0\0\0\0"
    "a.cu"
    "\1\0\0\0\0\0\0\0"
    "\1\0\0\0\0\0\0\0"
    "k"
    "\1\0\0\0\0\0\0\0"
    "\0\0\0\0"
    "\x8\0\0\0"
    "\x10\0\0\0"
    "\0\1\0\0"
    "\1\0\0\0\0\0\0\0"
    "\1\0\0\0\0\0\0\0"
    "v"
    "\4\0\0\0\0\0\0\0"
    "\1\0\0\0\0\0\0\0"
    "\3"
    "\1\0\0\0"
    "\7\0\0\0\0\0\0\0"
    "gfx1100"
    "\3\0\0\0\0\0\0\0"
    "E\0F"sv;

std::string number(auto value) { return {reinterpret_cast<const char*>(&value), sizeof value}; }
std::string field(uint16_t tag, const std::string& value) { return number(tag) + number(value.size()) + value; }
std::string version2(const std::string& fields) {
  return std::string("VERNIER\0"sv) + number(2) + number(20 + fields.size()) + fields;
}

TEST(Container, Version2HasItsDocumentedLayout) {
  Container container = example();
  container.kernels[0] = {"k", {{0, 8}}, 16, 256, {64, 4, 1}, 75, 48, 0, {"v"}, 1, 7, "why"};
  container.variables[0].kind = VariableKind::TextureReference;
  container.parts = {{{"k"}, {"v", "w"}, container.images[0]}};
  container.imports = {"x"};
  const std::string kernel = field(1, "k") + field(2, field(1, number(0)) + field(2, number(8))) +
                             field(3, number(16)) + field(4, number(256)) + field(16, number(std::array{64, 4, 1})) +
                             field(17, number(75)) + field(18, number(48)) + field(19, number('\0')) + field(20, "v") +
                             field(21, number('\1')) + field(22, number(7)) + field(23, "why");
  const std::string variable = field(1, "v") + field(2, number(uint64_t{4})) + field(16, number('\1'));
  const std::string image =
      field(1, number('\3')) + field(2, number(1)) + field(3, "gfx1100") + field(4, std::string("E\0F"sv));
  const std::string bytes =
      version2(field(1, "a.cu") + field(2, kernel) + field(3, variable) + field(4, image) +
               field(32, field(1, "k") + field(2, "v") + field(2, "w") + field(3, image)) + field(33, "x"));
  EXPECT_EQ(writeContainer(container), bytes);
  EXPECT_EQ(readContainer(bytes).take(), container);
}

TEST(Container, UnknownFieldsAreSkippedAndAbsentOnesKeepTheirDefaults) {
  const std::string bytes = version2(field(900, "later") + field(2, field(901, "") + field(1, "k")) + field(1, "a.cu"));
  EXPECT_EQ(readContainer(bytes).take(), (Container{"a.cu", {{"k", {}}}, {}, {}}));
}

TEST(Container, AFieldOfTheWrongLengthIsRefused) {
  EXPECT_FALSE(readContainer(version2(field(2, field(3, number('\1'))))).ok());
  EXPECT_FALSE(readContainer(version2(field(2, field(1, "name").substr(0, 12)) + field(1, "a.cu"))).ok());
}

TEST(Container, Version1HasItsDocumentedLayout) {
  const Result<Container> read = readContainer(kVersion1);
  ASSERT_TRUE(read.ok()) << read.error().message;
  EXPECT_EQ(*read, example());
}

TEST(Container, ANewerVersionIsRefusedByName) {
  std::string bytes(kVersion1);
  bytes[8] = 9;
  EXPECT_THAT(readContainer(bytes).error().message, HasSubstr("container version 9"));
}

TEST(Container, AnotherToolkitsIsRefusedWithTheRemedy) {
  EXPECT_THAT(readEmbeddedContainer("\x50\xed\x55\xba").error().message, HasSubstr("rebuild"));
}

TEST(Container, EveryTruncationIsRefused) {
  for (size_t size = 0; size < kVersion1.size(); ++size)
    EXPECT_FALSE(readContainer(kVersion1.substr(0, size)).ok()) << size;
}

TEST(Container, DamageNeverYieldsAnImageOutsideTheBytes) {
  std::mt19937 random(1);
  for (int round = 0; round < 20000; ++round) {
    std::string bytes = round % 2 == 0 ? std::string(kVersion1) : writeContainer(example());
    bytes[random() % bytes.size()] = static_cast<char>(random());
    const Result<Container> read = readContainer(bytes);
    if (!read.ok()) continue;
    for (const Image& image : read->images) {
      if (image.bytes.empty()) continue;
      ASSERT_GE(image.bytes.data(), bytes.data());
      ASSERT_LE(image.bytes.data() + image.bytes.size(), bytes.data() + bytes.size());
    }
  }
}

}  // namespace
}  // namespace vernier
