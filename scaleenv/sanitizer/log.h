#pragma once

#include <cstdio>
#include <map>

#include "common/system/process.h"
#include "scaleenv/sanitizer/options.h"

namespace vernier::sanitizer {

/// Prints the findings of all processes, and owns their counts. CTest takes each line for an error whose prefix is
/// followed by one blank and a word such as "Invalid". So details are indented, and summaries are in capitals.
class Log {
 public:
  /// It borrows both.
  Log(const CommandLine& line, std::FILE* file) : line_(line), file_(file) {}

  void begin();
  void add(const Finding& finding);
  void finish(const ProcessEnd& end);
  bool hasErrors() const { return errors_ != 0; }

 private:
  struct Report {
    std::string place;
    uint64_t count = 0;
  };

  void print(const std::string& text);
  size_t printedCount() const;

  const CommandLine& line_;
  std::FILE* file_;
  bool hasCheckedProcess_ = false;
  std::vector<Report> reports_;
  std::map<std::string, size_t> indexByKey_;
  uint64_t errors_ = 0;
  uint64_t leaks_ = 0;
  uint64_t leakedBytes_ = 0;
};

}  // namespace vernier::sanitizer
