// The options of nvvmCompileProgram.
#pragma once

#include <span>
#include <string>

#include "common/result.h"

namespace vernier::compiler::nvvm {

struct Options {
  std::string processor = "sm_52";
  bool optimises = true;
  bool flushes = false;
  bool fuses = true;
  bool dividesExactly = true;
  bool takesExactRoots = true;
  bool givesLtoIr = false;
};

Result<Options> readOptions(std::span<const std::string> words);

}  // namespace vernier::compiler::nvvm
