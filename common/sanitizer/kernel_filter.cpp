#include "common/sanitizer/kernel_filter.h"

#include <regex.h>

#include <array>
#include <optional>

namespace vernier::sanitizer {
namespace {

enum class Match : uint8_t { Whole, Part, Pattern };

constexpr std::array<std::pair<std::string_view, Match>, 5> kKeys{{{"kernel_name=", Match::Whole},
                                                                   {"kne=", Match::Whole},
                                                                   {"kernel_substring=", Match::Part},
                                                                   {"kns=", Match::Part},
                                                                   {"regex=", Match::Pattern}}};

std::optional<Match> matchOf(std::string_view filter) {
  for (const auto& [key, match] : kKeys) {
    if (filter.starts_with(key)) return match;
  }
  return std::nullopt;
}

std::string valueOf(const std::string& filter) { return filter.substr(filter.find('=') + 1); }

/// Nothing for a pattern that is not valid.
std::optional<bool> search(const std::string& pattern, const std::string& text) {
  regex_t compiled;
  if (regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_NOSUB) != 0) return std::nullopt;
  const bool found = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  return found;
}

bool matches(const std::string& filter, const std::string& name) {
  const std::string value = valueOf(filter);
  if (matchOf(filter) == Match::Whole) return name == value;
  return matchOf(filter) == Match::Part ? name.find(value) != std::string::npos : search(value, name) == true;
}

}  // namespace

Result<std::vector<std::string>> parseKernelFilters(const std::string& text) {
  if (!matchOf(text)) return failure("'{}' is not kernel_name=NAME, kernel_substring=TEXT or regex=PATTERN", text);
  std::vector<std::string> filters(1);
  for (size_t next = 0; next < text.size(); ++next) {
    // Names and patterns have commas too.
    if (text[next] == ',' && matchOf(std::string_view(text).substr(next + 1))) {
      filters.emplace_back();
    } else {
      filters.back() += text[next];
    }
  }
  for (const std::string& filter : filters) {
    if (matchOf(filter) == Match::Pattern && !search(valueOf(filter), "").has_value())
      return failure("'{}' is not a regular expression", valueOf(filter));
  }
  return filters;
}

bool matchesAny(const std::vector<std::string>& filters, const std::string& symbol, const std::string& demangled) {
  return std::ranges::any_of(filters, [&](const std::string& filter) {
    return matches(filter, symbol) || matches(filter, demangled) ||
           matches(filter, demangled.substr(0, demangled.rfind('(')));
  });
}

}  // namespace vernier::sanitizer
