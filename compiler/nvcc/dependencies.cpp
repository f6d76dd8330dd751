#include "compiler/nvcc/dependencies.h"

#include <set>
#include <vector>

#include "common/text.h"

namespace vernier::compiler {
namespace {

/// They keep their escapes.
std::vector<std::string> prerequisitesOf(std::string_view rule) {
  std::vector<std::string> names(1);
  for (size_t index = rule.find(": ") + 1; index < rule.size() && rule[index] != '\n'; ++index) {
    if (rule.substr(index).starts_with("\\\n")) {
      ++index;
    } else if (rule[index] == ' ' && !names.back().ends_with('\\')) {
      names.emplace_back();
    } else {
      names.back() += rule[index];
    }
  }
  std::erase(names, "");
  // The precompiled prelude was made from this.
  std::erase(names, "/dev/null");
  return names;
}

}  // namespace

std::string joinRules(const std::string& target, std::span<const std::string> rules, bool addsEmptyRules) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const std::string& rule : rules) {
    for (const std::string& name : prerequisitesOf(rule)) {
      if (seen.insert(name).second) names.push_back(name);
    }
  }
  std::string text = formatted("{} : {}\n", target, join(names, " \\\n    "));
  // The first is the source file itself.
  for (size_t index = 1; addsEmptyRules && index < names.size(); ++index) text += formatted("\n{}:\n", names[index]);
  return text;
}

std::string escapedForMake(const std::string& path) {
  std::string text;
  for (const char character : path) {
    if (character == ' ' || character == '#') text += '\\';
    if (character == '$') text += '$';
    text += character;
  }
  return text;
}

}  // namespace vernier::compiler
