// nvJitLink's options. Most only tune NVIDIA's compiler.
#pragma once

#include <span>

#include "common/result.h"

namespace vernier::jit_link {

struct Options {
  bool takesLtoIr = false;
  bool makesPtx = false;
  bool isVerbose = false;
  bool isTimed = false;
};

Result<Options> readOptions(std::span<const char* const> words);

}  // namespace vernier::jit_link
