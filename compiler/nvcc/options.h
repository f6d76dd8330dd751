// nvcc's command line.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "common/result.h"

namespace vernier::compiler {

enum class Action : uint8_t { Link, Compile, CodeObject, Container, ShowHelp, ShowVersion };
enum class Language : uint8_t { Cuda, Cxx, C, Linkable };
enum class RuntimeLinkage : uint8_t { Static, Shared, None };

struct Input {
  std::string path;
  Language language = Language::Linkable;
};

struct Options {
  using Words = std::vector<std::string>;

  Action action = Action::Link;
  std::vector<Input> inputs;
  std::string output;
  /// Named by -arch or -gencode. NVIDIA's architectures name none.
  Words targets;
  std::string standard;
  std::string hostCompiler = "g++";
  RuntimeLinkage runtime = RuntimeLinkage::Static;

  // These are in the spelling of GCC and clang.
  Words preprocessorFlags;
  Words hostFlags;
  Words deviceFlags;
  Words dependencyFlags;
  Words linkerFlags;

  bool deviceDebug = false;
  bool resourceUsage = false;
  bool verbose = false;
  bool keep = false;
  std::string keepFolder = ".";
};

Result<Options> parseOptions(std::span<const std::string> arguments);

std::string helpText();

}  // namespace vernier::compiler
