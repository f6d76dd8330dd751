#include "compiler/ptx/syntax/source_text.h"

#include <algorithm>

#include "compiler/support/error_codes.h"

namespace vernier::compiler::ptx {
namespace {

/// Of a long line, this much is shown on each side of the caret.
constexpr size_t kShownBytes = 100;
constexpr std::string_view kBlanks = " \t\r\n";

bool continuesCharacter(char byte) { return (byte & 0xc0) == 0x80; }

/// A log ends at a NUL, and a terminal obeys the other control characters.
std::string printable(std::string_view text) {
  std::string shown(text);
  std::ranges::replace_if(shown, [](unsigned char byte) { return (byte < ' ' && byte != '\t') || byte == 0x7f; }, '?');
  return shown;
}

std::string_view statementAround(std::string_view text, size_t offset) {
  const size_t start = text.substr(0, offset).find_last_of(";\n") + 1;
  text = text.substr(start, text.find_first_of(";\n", offset) - start);
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kBlanks)));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string withCaret(std::string_view before, std::string_view after) {
  std::string left = printable(before.substr(before.size() - std::min(before.size(), kShownBytes)));
  if (before.size() > kShownBytes)
    left.replace(left.begin(), std::ranges::find_if_not(left, continuesCharacter), "...");
  size_t kept = std::min(after.size(), kShownBytes);
  while (kept > 0 && kept < after.size() && continuesCharacter(after[kept])) --kept;
  std::string indent;
  for (const char byte : left) {
    if (!continuesCharacter(byte)) indent += byte == '\t' ? '\t' : ' ';
  }
  return formatted("{}{}{}\n{}^", left, printable(after.substr(0, kept)), kept < after.size() ? "..." : "", indent);
}

}  // namespace

SourceText SourceText::ofModule(std::string name, std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  while (text.ends_with('\0')) text.remove_suffix(1);
  return {name.empty() ? "<ptx>" : std::move(name), text};
}

const std::vector<size_t>& SourceText::lineStarts() const {
  if (!lineStarts_.empty()) return lineStarts_;
  lineStarts_.push_back(0);
  for (size_t end = text_.find('\n'); end != std::string_view::npos; end = text_.find('\n', end + 1))
    lineStarts_.push_back(end + 1);
  return lineStarts_;
}

unsigned SourceText::lineOf(Where where) const {
  const std::vector<size_t>& starts = lineStarts();
  return std::ranges::upper_bound(starts, static_cast<size_t>(where.start - text_.data())) - starts.begin();
}

const char* SourceText::startOfLine(unsigned line) const {
  const size_t start = lineStarts()[std::clamp<size_t>(line, 1, lineStarts().size()) - 1];
  return text_.data() + std::min(text_.size(), text_.find_first_not_of(" \t", start));
}

Error SourceText::describe(const char* where, const std::string& cause) const {
  const size_t offset = where - text_.data();
  if (name_.empty()) return failure("'{}': {}", statementAround(text_, offset), cause);
  const unsigned line = lineOf(where);
  const std::string_view before = text_.substr(0, offset).substr(lineStarts()[line - 1]);
  const auto column = before.size() - std::ranges::count_if(before, continuesCharacter) + 1;
  const std::string_view after = text_.substr(offset, text_.find_first_of("\r\n", offset) - offset);
  return Error{kSourceError,
               formatted("{}:{}:{}: error: {}\n{}", name_, line, column, printable(cause), withCaret(before, after))};
}

}  // namespace vernier::compiler::ptx
