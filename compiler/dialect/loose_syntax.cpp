#include "compiler/dialect/loose_syntax.h"

#include <algorithm>

namespace vernier::compiler {
namespace {

constexpr size_t kNone = std::string::npos;

/// Just past the third of three brackets with only blanks between them, or kNone.
size_t endOfTriple(const std::string& text, size_t at, char bracket) {
  for (int count = 0; count < 3; ++count) {
    if (count > 0) at = text.find_first_not_of(" \t", at);
    if (at >= text.size() || text[at] != bracket) return kNone;
    ++at;
  }
  return at;
}

void closeUp(std::string& text, size_t start, size_t end) {
  text.replace(start, end - start, std::string(3, text[start]) + std::string(end - start - 3, ' '));
}

bool isWordPart(char character) { return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_'; }

/// Where the comment, literal or word that starts here ends.
size_t endOfOpaque(const std::string& text, size_t at) {
  const auto past = [&](std::string_view end, size_t from) {
    return std::min(text.find(end, from), text.size()) + end.size();
  };
  if (text.compare(at, 2, "//") == 0) return past("\n", at);
  if (text.compare(at, 2, "/*") == 0) return past("*/", at + 2);
  if (text.compare(at, 2, "R\"") == 0)
    return past(")" + text.substr(at + 2, text.find('(', at) - at - 2) + "\"", at + 2);
  size_t end = at + 1;
  if (isWordPart(text[at])) {
    while (end < text.size() && (isWordPart(text[end]) || (text[end] == '\'' && std::isdigit(text[at]) != 0))) ++end;
    // `operator<< <T>` is no launch.
    return text.compare(at, end - at, "operator") == 0 ? std::min(text.find('(', end), text.size()) : end;
  }
  if (text[at] != '"' && text[at] != '\'') return at;
  while (end < text.size() && text[end] != text[at] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

/// Formatters that know only C++ write a launch as `kernel << <grid, block >> > ()`.
std::string closeUpLaunches(std::string text) {
  bool inLaunch = false;
  for (size_t at = 0; at < text.size();) {
    if (const size_t end = endOfOpaque(text, at); end != at) {
      at = end;
      continue;
    }
    const size_t end = endOfTriple(text, at, inLaunch ? '>' : '<');
    const size_t next = end != kNone ? text.find_first_not_of(" \t\r\n\\", end) : kNone;
    if (next != kNone && (!inLaunch || text[next] == '(')) {
      closeUp(text, at, end);
      inLaunch = !inLaunch;
      at = end;
    } else {
      inLaunch = inLaunch && text[at] != ';';
      ++at;
    }
  }
  return text;
}

/// `%laneid` is a register to nvcc, and to clang a bad reference to an operand, whose modifier is one letter.
std::string escapeRegisters(std::string_view literal) {
  std::string escaped;
  for (size_t at = 0; at < literal.size(); ++at) {
    escaped += literal[at];
    if (literal[at] != '%' || at + 2 >= literal.size()) continue;
    const char afterNext = literal[at + 2];
    if (literal[at + 1] == '%') {
      escaped += literal[++at];
    } else if (std::isalpha(literal[at + 1]) != 0 && std::isdigit(afterNext) == 0 && afterNext != '[' &&
               afterNext != '"') {
      escaped += '%';
    }
  }
  return escaped;
}

/// Copies the asm statement whose keyword ends at `at`, mended, and returns where it ends. nvcc needs no comma between
/// operands, as in `"r"(a) "l"(b)`.
size_t mendAsm(const std::string& text, size_t at, std::string& result) {
  std::string plain;
  std::string extended;
  int depth = 0;
  bool hasOperands = false;
  char previous = 0;
  while (at < text.size() && text[at] != ';' && (depth > 0 || previous != ')')) {
    const size_t end = std::min(std::max(endOfOpaque(text, at), at + 1), text.size());
    const std::string_view token(&text[at], end - at);
    const bool isLiteral = token[0] == '"' && depth == 1;
    if (isLiteral && hasOperands && previous == ')') extended += ',';
    extended += isLiteral && !hasOperands ? escapeRegisters(token) : token;
    plain += token;
    depth += static_cast<int>(token == "(") - static_cast<int>(token == ")");
    hasOperands = hasOperands || (token == ":" && depth == 1);
    if (std::isspace(static_cast<unsigned char>(token[0])) == 0) previous = token[0];
    at = end;
  }
  result += hasOperands ? extended : plain;
  return at;
}

std::string mendAsmStatements(const std::string& text) {
  std::string result;
  for (size_t at = 0; at < text.size();) {
    const size_t end = std::min(std::max(endOfOpaque(text, at), at + 1), text.size());
    const std::string_view token(&text[at], end - at);
    result += token;
    at = token == "asm" || token == "__asm" || token == "__asm__" ? mendAsm(text, end, result) : end;
  }
  return result;
}

}  // namespace

std::string mended(std::string text) {
  // Every header comes through here, and few need a closer look.
  const auto has = [&](std::string_view part) { return text.find(part) != kNone; };
  if (has("<< <") || has("< <<") || has("< < <") || has("<<<")) text = closeUpLaunches(std::move(text));
  return has("asm") ? mendAsmStatements(text) : text;
}

}  // namespace vernier::compiler
