// NVRTC's options, many of which are nvcc's too.
#pragma once

#include <span>
#include <vector>

#include "common/result.h"

namespace vernier::nvrtc {

struct Options {
  std::vector<std::string> forNvcc;
  /// From -D and -U, in order. As directives, they come after the built-in declarations and cannot disturb them.
  std::string macroDirectives;
  std::vector<std::string> preIncludes;
  /// Where the time is added: a file, "-" for the log, or nowhere.
  std::string timeFile;
  /// Functions and variables with no qualifier are for the device.
  bool defaultsToDevice = false;
  bool searchesSourceFolder = true;
  /// Only then does NVRTC give a cubin.
  bool namesRealArchitecture = false;
  bool makesLtoIr = false;
};

Result<Options> readOptions(std::span<const char* const> words);

/// The word of nvcc's that passes this one to clang.
std::string forClang(std::string_view word);

}  // namespace vernier::nvrtc
