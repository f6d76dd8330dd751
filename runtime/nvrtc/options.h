// NVRTC's options, most of which are nvcc's too.
#pragma once

#include <span>
#include <vector>

#include "common/result.h"

namespace vernier::nvrtc {

struct Options {
  std::vector<std::string> forNvcc;
  /// Functions with no qualifier are for the device.
  bool defaultsToDevice = false;
  bool searchesSourceFolder = true;
  /// Only then does NVRTC give a cubin.
  bool namesRealArchitecture = false;
};

Result<Options> readOptions(std::span<const char* const> words);

/// nvcc would split it at commas.
std::string asOneValue(std::string_view text);

}  // namespace vernier::nvrtc
