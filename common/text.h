// Small string helpers for messages and comma-separated lists.
#pragma once

#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace vernier {

template <typename... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return std::move(text).str();
}

/// The pieces between separators, without surrounding blanks. Empty pieces are dropped.
inline std::vector<std::string> splitList(std::string_view text, std::string_view separators = ",") {
  constexpr std::string_view kBlanks = " \t\r\n";
  std::vector<std::string> pieces;
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, text.find_first_of(separators));
    text.remove_prefix(std::min(text.size(), piece.size() + 1));
    const size_t first = piece.find_first_not_of(kBlanks);
    if (first != std::string_view::npos) {
      pieces.emplace_back(piece.substr(first, piece.find_last_not_of(kBlanks) - first + 1));
    }
  }
  return pieces;
}

template <typename Range>
std::string join(const Range& pieces, std::string_view separator) {
  std::string text;
  bool first = true;
  for (const auto& piece : pieces) {
    if (!first) text += separator;
    text += piece;
    first = false;
  }
  return text;
}

}  // namespace vernier
