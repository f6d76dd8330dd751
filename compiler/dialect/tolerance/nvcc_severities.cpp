#include "compiler/dialect/tolerance/nvcc_severities.h"

#include <clang/Lex/Preprocessor.h>

namespace vernier::compiler {

using namespace clang;

class NvccSeverities::Handler : public PragmaHandler {
 public:
  Handler(StringRef name, NvccSeverities& severities) : PragmaHandler(name), severities_(severities) {}

  void HandlePragma(Preprocessor& preprocessor, PragmaIntroducer introducer, Token& token) override {
    severities_.history_.emplace_back(introducer.Loc, Levels(severities_.history_.back().second));
    for (preprocessor.Lex(token); token.isNot(tok::eod); preprocessor.Lex(token)) {
      if (token.isOneOf(tok::identifier, tok::numeric_constant))
        severities_.apply(getName().rsplit('_').second, preprocessor.getSpelling(token));
    }
  }

 private:
  NvccSeverities& severities_;
};

NvccSeverities::NvccSeverities(Preprocessor& preprocessor, ArrayRef<std::string> arguments)
    : sources_(preprocessor.getSourceManager()) {
  for (const StringRef argument : arguments) apply(argument.split('=').first, argument.split('=').second);
  for (const char* name : {"nv_diag_suppress", "nv_diag_warning", "nv_diag_error", "nv_diag_default", "nv_diagnostic"})
    preprocessor.AddPragmaHandler(new Handler(name, *this));
}

void NvccSeverities::apply(StringRef action, StringRef word) {
  Levels& levels = history_.back().second;
  word = word.ltrim('0');
  // NVIDIA's nvcc has two numbers for the use of a deprecated name, and clang has one warning.
  if (word == "1444") word = "1215";
  if (action == "suppress") levels[word] = DiagnosticsEngine::Ignored;
  if (action == "warning") levels[word] = DiagnosticsEngine::Warning;
  if (action == "error") levels[word] = DiagnosticsEngine::Error;
  if (action == "default") levels.erase(word);
  if (action == "diagnostic" && word == "push") pushed_.push_back(levels);
  if (action == "diagnostic" && word == "pop" && !pushed_.empty()) {
    levels = pushed_.back();
    pushed_.pop_back();
  }
}

std::optional<DiagnosticsEngine::Level> NvccSeverities::at(SourceLocation place, const NvccWarning& warning) const {
  const auto next = std::partition_point(history_.begin() + 1, history_.end(), [&](const auto& entry) {
    return place.isValid() &&
           !sources_.isBeforeInTranslationUnit(sources_.getExpansionLoc(place), sources_.getExpansionLoc(entry.first));
  });
  const Levels& levels = std::prev(next)->second;
  for (const std::string& name : {std::to_string(warning.number), warning.tag.str()}) {
    if (const auto found = levels.find(name); found != levels.end() && !name.empty()) return found->second;
  }
  return std::nullopt;
}

}  // namespace vernier::compiler
