#include "compiler/nvvm/old_syntax.h"

#include <llvm/ADT/StringExtras.h>

#include "compiler/support/ir.h"

namespace vernier::compiler::nvvm {
namespace {

bool isPartOfName(char letter) { return isAlnum(letter) || StringRef("_.$-%@!#").contains(letter); }

/// From a parameter's text up to an attribute, such as `%pair addrspace(1)* noalias `. Empty if it has no star.
StringRef pointeeOf(StringRef parameter) {
  const size_t star = parameter.rfind('*');
  if (star == StringRef::npos) return "";
  const StringRef type = parameter.take_front(star).trim();
  const size_t space = type.rfind("addrspace(");
  return space != StringRef::npos && type.find(')', space) == type.size() - 1 ? type.take_front(space).rtrim() : type;
}

/// The length of the comment, string, word or single character that the text starts with.
size_t tokenLength(StringRef text) {
  if (text.front() == ';') return std::min(text.find('\n'), text.size());
  if (text.front() == '"') return std::min(text.find('"', 1), text.size() - 1) + 1;
  return std::max<size_t>(1, text.take_while(isPartOfName).size());
}

}  // namespace

std::string moderniseText(std::string_view whole) {
  const StringRef text(whole);
  if (!text.contains("byval") && !text.contains("sret")) return text.str();
  std::string modern;
  // For each open bracket, where its current element starts.
  SmallVector<size_t> elements{0};
  for (size_t next = 0; next < text.size();) {
    const StringRef token = text.substr(next, tokenLength(text.substr(next)));
    const StringRef before = text.slice(elements.back(), next);
    next += token.size();
    modern += token;
    if (is_contained({"(", "[", "{", "<"}, token)) {
      elements.push_back(next);
    } else if (is_contained({")", "]", "}", ">"}, token) && elements.size() > 1) {
      elements.pop_back();
    } else if (token == ",") {
      elements.back() = next;
    } else if (is_contained({"byval", "sret"}, token) && !text.substr(next).starts_with("(") &&
               !text.substr(next).starts_with(":") && !pointeeOf(before).empty()) {
      std::string type = pointeeOf(before).str();
      std::ranges::replace(type, '\n', ' ');
      modern += "(" + type + ")";
    }
  }
  return modern;
}

}  // namespace vernier::compiler::nvvm
