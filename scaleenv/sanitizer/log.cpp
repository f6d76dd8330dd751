#include "scaleenv/sanitizer/log.h"

#include <cstring>

namespace vernier::sanitizer {
namespace {

std::string counted(uint64_t count, const char* noun) {
  return formatted("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace

void Log::print(const std::string& text) {
  const char* indent = " ";
  for (const std::string& each : splitList(text, "\n"))
    std::fputs(formatted("{}{}{}\n", line_.prefix, std::exchange(indent, "     "), each).c_str(), file_);
  if (text.empty()) std::fprintf(file_, "%s\n", line_.prefix.c_str());
  std::fflush(file_);
}

size_t Log::printedCount() const {
  return line_.printLimit == 0 ? reports_.size() : std::min<size_t>(reports_.size(), line_.printLimit);
}

void Log::begin() {
  if (!line_.isQuiet) print("COMPUTE-SANITIZER");
}

void Log::add(const Finding& finding) {
  hasCheckedProcess_ = true;
  if (finding.key.empty()) return;
  errors_ += finding.count;
  leaks_ += finding.text.starts_with("Leaked") ? 1 : 0;
  leakedBytes_ += finding.leakedBytes;
  const auto [entry, isNew] = indexByKey_.try_emplace(finding.key, reports_.size());
  if (isNew) reports_.push_back({finding.place});
  reports_[entry->second].count += finding.count;
  if (!isNew || printedCount() < reports_.size()) return;
  print(finding.text);
  print("");
}

void Log::finish(const ProcessEnd& end) {
  if (end.signal != 0) {
    print(formatted("Error: process didn't terminate successfully\nThe program was ended by a signal: {}",
                    strsignal(end.signal)));
  }
  if (line_.isQuiet && !hasErrors()) return;
  if (!hasCheckedProcess_) {
    print(
        "Error: Target application terminated before first instrumented API call\n"
        "Nothing was checked. A program that another toolkit has built needs `scaleenv compute-sanitizer`.");
  }
  for (size_t index = 0; index < printedCount(); ++index) {
    if (const Report& report = reports_[index]; report.count > 1)
      print(formatted("REPEATS: {} more of report {}, at {}", report.count - 1, index + 1, report.place));
  }
  if (const size_t hidden = reports_.size() - printedCount(); hidden != 0)
    print(formatted("NOT PRINTED: {}; --print-limit 0 prints all", counted(hidden, "report")));
  if (line_.checks.checksLeaks)
    print(formatted("LEAK SUMMARY: {} bytes leaked in {}", leakedBytes_, counted(leaks_, "allocation")));
  if (line_.checks.tool == abi::CheckTool::Racecheck) {
    print(formatted("RACECHECK SUMMARY: {} displayed ({}, 0 warnings)", counted(printedCount(), "hazard"),
                    counted(reports_.size(), "error")));
  } else {
    print("ERROR SUMMARY: " + counted(errors_, "error"));
  }
}

}  // namespace vernier::sanitizer
