// nvcc's command line.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "common/result.h"

namespace vernier::compiler {

enum class Action : uint8_t {
  /// A program that is already linked.
  Run,
  Link,
  DeviceLink,
  /// A device link that writes no object file, but the container itself.
  LinkedContainer,
  Archive,
  // These give one output for each input.
  Compile,
  Preprocess,
  Dependencies,
  HostSource,
  // These have no host side.
  Ptx,
  CodeObject,
  Container,
  ShowHelp,
  ShowVersion,
  ShowVirtualArchitectures,
  ShowRealArchitectures,
};

enum class Language : uint8_t { Cuda, Cxx, C, Assembly, Ptx, Container, Linkable, Unknown };
enum class RuntimeLinkage : uint8_t { Static, Shared, None };

struct Input {
  std::string path;
  Language language = Language::Linkable;
};

struct DependencyOptions {
  bool areWanted = false;
  bool omitSystemHeaders = false;
  bool haveEmptyRules = false;
  std::string file;
  std::string target;
};

/// How device code computes with floats. What is not set follows `isFast`, in whichever order the options come.
struct FloatOptions {
  bool isFast = false;
  std::optional<bool> flushes;
  std::optional<bool> dividesExactly;
  std::optional<bool> takesExactRoots;
  bool fuses = true;
};

struct Options {
  using Words = std::vector<std::string>;

  Action action = Action::Link;
  std::vector<Input> inputs;
  std::string output;
  std::string outputFolder;
  std::string containerEnding = ".fatbin";
  /// Named by -arch or -gencode. NVIDIA's architectures name none.
  Words targets;
  std::string standard;
  std::string hostCompiler = "g++";
  std::string archiver = "ar";
  RuntimeLinkage runtime = RuntimeLinkage::Static;

  // These are in the spelling of GCC and clang.
  Words preprocessorFlags;
  Words hostFlags;
  Words linkerFlags;

  Words archiverFlags;
  FloatOptions floats;
  DependencyOptions dependencies;

  /// For the dialect's plugin, such as `all-warnings` and `error=177`. Only -Wreorder asks for 1719.
  Words warningArguments{"suppress=1719"};

  /// These two shape PTX output alone.
  std::string ptxOptimization = "-O3";
  bool lineInfo = false;

  /// With no host: none of its headers, and none of the variables that name them.
  bool forNvrtc = false;
  /// Only when the toolkit is built.
  bool precompilesPrelude = false;
  unsigned gpuProcesses = 1;
  bool embedsPtx = false;
  bool compilesOnUse = false;
  bool relocatable = false;
  bool linksDeviceCode = true;
  bool perThreadStream = false;
  bool extendedLambdas = false;
  bool deviceDebug = false;
  bool resourceUsage = false;
  bool verbose = false;
  bool dryRun = false;
  bool keep = false;
  std::string keepFolder = ".";
  bool cleans = false;
  bool runs = false;
  Words runArguments;
};

Result<Options> parseOptions(std::span<const std::string> arguments);

}  // namespace vernier::compiler
