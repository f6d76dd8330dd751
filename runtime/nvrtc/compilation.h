// From source text to PTX, by the toolkit's nvcc in a process of its own.
#pragma once

#include <map>

#include "runtime/nvrtc/options.h"

namespace vernier::nvrtc {

struct Source {
  std::string name;
  std::string text;
};

struct Input {
  Source source;
  std::vector<Source> headers;
  std::vector<std::string> nameExpressions;
};

struct Output {
  std::string ptx;
  std::string log;
  /// By name expression.
  std::map<std::string, std::string, std::less<>> loweredNames;
};

/// An error has an nvrtcResult as its code, and the log as its message.
Result<Output> compile(const Input& input, const Options& options);

}  // namespace vernier::nvrtc
