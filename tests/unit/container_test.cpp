#include "common/container.h"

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

TEST(Container, Version2AddsToEachKernel) {
  Container container = example();
  container.kernels[0] = {"k", {{0, 8}}, 16, 256, {64, 4, 1}, 75, 48, 0};
  std::string bytes(kVersion1);
  const std::string_view added = "\x40\0\0\0\4\0\0\0\1\0\0\0\x4b\0\0\0\x30\0\0\0\0"sv;
  bytes.insert(bytes.find("\x10\0\0\0"sv) + 8, added);
  bytes[8] = 2;
  bytes[12] = static_cast<char>(bytes.size());
  EXPECT_EQ(writeContainer(container), bytes);
  EXPECT_EQ(readContainer(bytes).take(), container);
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
    std::string bytes(kVersion1);
    bytes[random() % bytes.size()] = static_cast<char>(random());
    const Result<Container> read = readContainer(bytes);
    if (!read.ok()) continue;
    for (const Image& image : read->images) {
      ASSERT_GE(image.bytes.data(), bytes.data());
      ASSERT_LE(image.bytes.data() + image.bytes.size(), bytes.data() + bytes.size());
    }
  }
}

}  // namespace
}  // namespace vernier
