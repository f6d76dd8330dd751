#include "runtime/jit_link/options.h"

#include <nvJitLink.h>

#include <algorithm>
#include <array>

#include "runtime/calls/library_calls.h"

namespace vernier::jit_link {
namespace {

using calls::failInLibrary;

/// A value is always in the option's own word, after the "=".
constexpr std::array kWithoutEffect = std::to_array<std::string_view>(
    {"-O0", "-O3", "-g", "-lineinfo", "-no-cache", "-optimize-unused-variables", "-device-stack-protector",
     "-maxrregcount=", "-ftz=", "-prec-div=", "-prec-sqrt=", "-fma=", "-kernels-used=", "-variables-used=", "-Xptxas=",
     "-Xnvvm=", "-split-compile=", "-split-compile-extended=", "-jump-table-density="});

bool namesArchitecture(std::string_view word, std::string_view start) {
  return word.starts_with(start) && word.size() > start.size() && std::isdigit(word[start.size()]) != 0;
}

}  // namespace

Result<Options> readOptions(std::span<const char* const> words) {
  if (std::ranges::count(words, nullptr) != 0) return failInLibrary(NVJITLINK_ERROR_NULL_INPUT, "an option is null");
  Options options;
  bool hasArchitecture = false;
  bool isVirtual = false;
  for (const std::string_view word : words) {
    if (namesArchitecture(word, "-arch=sm_") || namesArchitecture(word, "-arch=compute_")) {
      hasArchitecture = true;
      isVirtual = word.starts_with("-arch=compute_");
    } else if (word == "-lto" || word == "-dlto") {
      options.takesLtoIr = true;
    } else if (word == "-ptx") {
      options.makesPtx = true;
    } else if (word == "-verbose") {
      options.isVerbose = true;
    } else if (word == "-time") {
      options.isTimed = true;
    } else if (std::ranges::count(kWithoutEffect, word.substr(0, std::min(word.find('='), word.size()) + 1)) == 0) {
      return failInLibrary(NVJITLINK_ERROR_UNRECOGNIZED_OPTION, "the option '{}' is unknown", word);
    }
  }
  if (!hasArchitecture) return failInLibrary(NVJITLINK_ERROR_MISSING_ARCH, "an option such as -arch=sm_86 is needed");
  if (options.makesPtx && !options.takesLtoIr)
    return failInLibrary(NVJITLINK_ERROR_INCOMPATIBLE_OPTIONS, "-ptx needs -lto");
  if (isVirtual && !options.makesPtx)
    return failInLibrary(NVJITLINK_ERROR_INCOMPATIBLE_OPTIONS, "a virtual architecture needs -ptx");
  return options;
}

}  // namespace vernier::jit_link
