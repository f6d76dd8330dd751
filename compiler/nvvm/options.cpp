#include "compiler/nvvm/options.h"

#include <llvm/ADT/StringSwitch.h>

#include "compiler/support/ir.h"

namespace vernier::compiler::nvvm {
namespace {

/// Those of CUDA 12.8.
constexpr StringRef kArchitectures[] = {"50", "52", "53", "60",  "61",  "62",   "70",  "72",   "75",  "80",  "86",
                                        "87", "89", "90", "90a", "100", "100a", "101", "101a", "120", "120a"};

/// The module's metadata says what debug information there is. The rest tunes NVIDIA's code generator.
bool hasNoEffect(StringRef word) {
  auto [name, value] = word.split('=');
  unsigned number = 0;
  if (is_contained({"-jump-table-density", "-maxreg", "-split-compile"}, name)) return !value.getAsInteger(10, number);
  if (name == "-Ofast-compile") return is_contained({"0", "min", "mid", "max"}, value);
  return is_contained({"-g", "-generate-line-info", "--device-c"}, word);
}

bool readOption(StringRef word, Options& options) {
  auto [name, value] = word.split('=');
  bool* choice = StringSwitch<bool*>(name)
                     .Case("-ftz", &options.flushes)
                     .Case("-fma", &options.fuses)
                     .Case("-prec-div", &options.dividesExactly)
                     .Case("-prec-sqrt", &options.takesExactRoots)
                     .Default(nullptr);
  if (choice != nullptr && is_contained({"0", "1"}, value)) {
    *choice = value == "1";
  } else if (name == "-opt" && is_contained({"0", "1", "2", "3"}, value)) {
    options.optimises = value != "0";
  } else if (name == "-arch" && value.consume_front("compute_") && is_contained(kArchitectures, value)) {
    options.processor = "sm_" + value.str();
  } else if (word == "-gen-lto") {
    options.givesLtoIr = true;
  } else {
    return hasNoEffect(word);
  }
  return true;
}

}  // namespace

Result<Options> readOptions(std::span<const std::string> words) {
  Options options;
  for (const std::string& word : words) {
    if (!readOption(word, options)) return failure("libnvvm: error: {} is an unsupported option", word);
  }
  return options;
}

}  // namespace vernier::compiler::nvvm
