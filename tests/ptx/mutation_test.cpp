// A quick, seeded stand-in for the fuzzer. It changes whole words, so that most mutants get past the parser.

#include <gtest/gtest.h>

#include <random>

#include "tests/ptx/any_text.h"
#include "tests/ptx/modules.h"

namespace vernier::tests {
namespace {

using Words = std::vector<std::string>;

/// Together they are the whole text.
Words wordsOf(std::string_view text) {
  Words words;
  bool inWord = false;
  for (const char character : text) {
    const bool isPart =
        std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_' || character == '%';
    if (!isPart || !inWord) words.emplace_back();
    words.back() += character;
    inWord = isPart || character == '.';
  }
  return words;
}

std::string mutated(Words words, const Words& vocabulary, std::mt19937& random) {
  for (unsigned changes = 1 + random() % 2; changes > 0; --changes) {
    std::string& word = words[random() % words.size()];
    const std::string* other = &vocabulary[random() % vocabulary.size()];
    const unsigned way = random() % 8;
    while (way > 2 && word.starts_with('.') && !other->starts_with('.'))
      other = &vocabulary[random() % vocabulary.size()];
    if (way == 0) {
      word = std::string(random() % 2, static_cast<char>(random()));
    } else if (way == 1) {
      word += *other;
    } else {
      word = *other;
    }
  }
  return join(words, "");
}

TEST(Mutants, EachIsTranslatedOrRefusedWithAPosition) {
  constexpr int kMutantsOfEach = 1500;
  std::vector<Words> seeds;
  Words vocabulary{".b128", ".pred", ".s8", ".bf16x2", ".f64", "0xffffffffffffffff", "-1", "0"};
  for (const char* name : {"arithmetic", "calls", "images", "old", "spaces", "variables"})
    llvm::append_range(vocabulary, seeds.emplace_back(wordsOf(ptxModule(name))));
  std::mt19937 random(7);
  for (const Words& seed : seeds) {
    int accepted = 0;
    for (int round = 0; round < kMutantsOfEach; ++round) {
      const std::string text = mutated(seed, vocabulary, random);
      const Result<bool> outcome = translateAnyText(text);
      ASSERT_TRUE(outcome.ok()) << outcome.error().message << "\n" << text;
      accepted += *outcome ? 1 : 0;
    }
    EXPECT_GT(accepted, kMutantsOfEach / 50);
    EXPECT_LT(accepted, kMutantsOfEach);
  }
}

TEST(Mutants, TextMayBreakOffAnywhere) {
  const std::string text = ptxModule("calls");
  for (size_t length = 0; length < text.size(); ++length) {
    // A copy, so that nothing valid lies behind its end.
    const Result<bool> outcome = translateAnyText(text.substr(0, length));
    ASSERT_TRUE(outcome.ok()) << outcome.error().message;
  }
}

}  // namespace
}  // namespace vernier::tests
