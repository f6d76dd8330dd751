#include "tests/random_kernels/options.h"

#include <algorithm>
#include <charconv>

namespace vernier::random_kernels {
namespace {

constexpr const char* kUsualSides = "auto,avx2,general,scalar,gfx1030,gfx90a,gfx1100,ptx-auto";

Result<unsigned> numberFrom(const std::string& text, unsigned least) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || *end != '\0' || number < least)
    return failure("'{}' is not a number from {} up", text, least);
  return number;
}

Result<std::vector<Side>> sidesFrom(const std::string& list) {
  std::vector<Side> sides;
  for (const std::string& name : splitList(list)) sides.push_back(TRY(sideNamed(name)));
  if (sides.empty()) return failure("--sides names none");
  return sides;
}

Result<std::vector<std::string>> idiomsFrom(const std::string& list) {
  std::vector<std::string> idioms = splitList(list);
  for (const std::string& name : idioms) {
    if (std::ranges::count(idiomNames(), name) == 0) return failure("there is no idiom '{}'", name);
  }
  return idioms;
}

Status set(Options& options, const std::string& name, const std::string& value) {
  if (name == "--count") {
    options.count = TRY(numberFrom(value, 1));
  } else if (name == "--seed") {
    options.seed = TRY(numberFrom(value, 0));
  } else if (name == "--jobs") {
    options.jobs = TRY(numberFrom(value, 1));
  } else if (name == "--hang") {
    options.secondsToHang = TRY(numberFrom(value, 1));
  } else if (name == "--sides") {
    options.sides = TRY(sidesFrom(value));
  } else if (name == "--idioms") {
    options.idioms = TRY(idiomsFrom(value));
  } else if (name == "--without") {
    const std::vector<std::string> unwanted = TRY(idiomsFrom(value));
    for (const std::string& idiom : unwanted) std::erase(options.idioms, idiom);
  } else if (name == "--toolkit") {
    options.toolkit = std::filesystem::absolute(value);
  } else if (name == "--failures") {
    options.failures = value;
  } else if (name == "--gpu-every") {
    options.gpuEvery = TRY(numberFrom(value, 1));
  } else if (name == "--ptx-every") {
    options.ptxEvery = TRY(numberFrom(value, 1));
  } else if (name == "--reduce") {
    options.mostToReduce = TRY(numberFrom(value, 0));
  } else {
    return failure("there is no option '{}'", name);
  }
  return {};
}

}  // namespace

std::string usage() {
  const Options defaults;
  return formatted(R"(Usage: ./dev random-kernels [OPTION...]

Generates kernels, runs them on each side, and compares the results with a reference interpreter's.

  --count N       how many kernels ({})
  --seed S        the first kernel's seed; the others count up from it ({})
  --sides LIST    CPU paths and simulated GPUs; with ptx- before it, a side runs the PTX of NVIDIA's nvcc
                  ({})
  --gpu-every N   give each simulated GPU, in turn, only one batch of {} kernels in N
  --ptx-every N   give NVIDIA's nvcc only one batch in N
  --idioms LIST   draw only on these idioms
  --without LIST  leave these out
  --jobs N        how many batches at once (one for each core)
  --hang SECONDS  the CPU time after which a launch counts as hung ({})
  --failures DIR  where to leave a program for each kernel that fails (build/tests/random_kernels/failures)
  --reduce N      cut down the first N of those ({})
  --toolkit DIR   test another build folder
  --print         run nothing, and print a plain CUDA program that checks the kernels

Idioms: {}
)",
                   defaults.count, defaults.seed, kUsualSides, kBatch, defaults.secondsToHang, defaults.mostToReduce,
                   join(defaults.idioms, ", "));
}

Result<Options> parseOptions(std::span<char*> words) {
  Options options;
  options.sides = TRY(sidesFrom(kUsualSides));
  options.toolkit = VERNIER_BUILD;
  options.failures = options.toolkit / "tests/random_kernels/failures";
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string word = words[index];
    if (word == "--help") {
      options.help = true;
    } else if (word == "--print") {
      options.print = true;
    } else if (++index < words.size()) {
      TRY(set(options, word, words[index]));
    } else {
      return failure("'{}' is no option, or lacks its value", word);
    }
  }
  return options;
}

}  // namespace vernier::random_kernels
