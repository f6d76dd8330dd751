#include "compiler/ptx/parser.h"

#include <array>
#include <bit>
#include <cctype>
#include <charconv>

namespace vernier::compiler::ptx {
namespace {

constexpr int kDeepestNesting = 64;
constexpr uint64_t kMostNumberedNames = 1 << 16;

bool isWordPart(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_' || character == '$';
}

template <typename T>
bool readAll(std::string_view text, T& value, auto... base) {
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return problem == std::errc() && end == text.data() + text.size();
}

Operand realOperand(double value) {
  Operand operand;
  operand.kind = Operand::Kind::Real;
  operand.bits = std::bit_cast<uint64_t>(value);
  return operand;
}

Result<Operand> parseNumber(std::string_view word) {
  Operand operand;
  operand.kind = Operand::Kind::Integer;
  const char mark = word.size() > 2 && word[0] == '0' ? static_cast<char>(std::tolower(word[1])) : '\0';
  if (mark == 'f' && word.size() == 10 && readAll(word.substr(2), operand.bits, 16))
    return realOperand(std::bit_cast<float>(static_cast<uint32_t>(operand.bits)));
  if (mark == 'd' && word.size() == 18 && readAll(word.substr(2), operand.bits, 16))
    return realOperand(std::bit_cast<double>(operand.bits));
  const std::string_view digits = word.substr(0, word.find_last_not_of("uU") + 1);
  if (mark == 'x' || mark == 'b' ? readAll(digits.substr(2), operand.bits, mark == 'x' ? 16 : 2)
                                 : readAll(digits, operand.bits, word[0] == '0' ? 8 : 10)) {
    return operand;
  }
  if (double real = 0; word.find_first_of(".eE") != std::string_view::npos && readAll(word, real))
    return realOperand(real);
  return failure("'", word, "' is not a number");
}

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  Result<std::vector<Statement>> statements() {
    std::vector<Statement> all;
    while (skipBlanks(), !rest_.empty()) {
      if (accept(";")) continue;
      const std::string_view start = rest_;
      Result<Statement> next = statement();
      const std::string_view text =
          start.substr(0, next.ok() ? start.size() - rest_.size() : start.find_first_of(";\n"));
      if (!next.ok()) return failure("'", text, "': ", next.error().message);
      next->text = text.substr(0, text.find_last_not_of("; \t\r\n") + 1);
      all.push_back(next.take());
    }
    return all;
  }

 private:
  void skipUntil(std::string_view end) {
    rest_.remove_prefix(std::min(rest_.size() - end.size(), rest_.find(end, 2)) + end.size());
  }

  void skipBlanks() {
    while (!rest_.empty()) {
      if (rest_.starts_with("//")) {
        skipUntil("\n");
      } else if (rest_.starts_with("/*")) {
        skipUntil("*/");
      } else if (std::isspace(static_cast<unsigned char>(rest_.front())) != 0) {
        rest_.remove_prefix(1);
      } else {
        return;
      }
    }
  }

  char peek() {
    skipBlanks();
    return rest_.empty() ? '\0' : rest_.front();
  }

  bool accept(std::string_view token) {
    skipBlanks();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  Error unexpected(std::string_view wanted) {
    if (peek() == '\0') return failure("it ends where ", wanted, " should come");
    return failure("expected ", wanted, ", not '",
                   rest_.substr(0, std::max<size_t>(1, rest_.find_first_of(" \t\r\n,;"))), "'");
  }

  Status expect(std::string_view token) { return accept(token) ? Status() : unexpected(concat("'", token, "'")); }

  Result<std::string> word() {
    size_t length = peek() == '%' ? 1 : 0;
    while (length < rest_.size() && (isWordPart(rest_[length]) || rest_.substr(length).starts_with("::")))
      length += rest_[length] == ':' ? 2 : 1;
    if (length == 0) return unexpected("a name");
    const std::string_view found = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return std::string(found);
  }

  Result<Operand> number() {
    size_t length = 0;
    const bool isDecimal =
        rest_.size() < 2 || std::isalpha(static_cast<unsigned char>(rest_[1])) == 0 || rest_[0] != '0';
    const auto isExponentSign = [&] {
      return isDecimal && std::tolower(rest_[length - 1]) == 'e' && (rest_[length] == '-' || rest_[length] == '+');
    };
    while (length < rest_.size() && (isWordPart(rest_[length]) || rest_[length] == '.' || isExponentSign())) ++length;
    const std::string_view found = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return parseNumber(found);
  }

  Result<Operand> primary() {
    if (std::isdigit(static_cast<unsigned char>(peek())) != 0) return number();
    if (accept("(")) {
      Operand inner = TRY(expression(0));
      TRY(expect(")"));
      return inner;
    }
    for (const char* sign : {"-", "!", "~", "+"}) {
      if (!accept(sign)) continue;
      Operand inner = TRY(expression(kOperators.size()));
      if (*sign == '+') return inner;
      if (inner.kind == Operand::Kind::Real) inner.bits ^= uint64_t{1} << 63;
      if (inner.kind == Operand::Kind::Integer)
        inner.bits = *sign == '-' ? -inner.bits : (*sign == '~' ? ~inner.bits : uint64_t{inner.bits == 0});
      inner.isNegated = inner.kind == Operand::Kind::Name && !inner.isNegated;
      return inner;
    }
    Operand named;
    named.name = TRY(word());
    if (named.name == "WARP_SZ") return parseNumber("32");
    if (rest_.starts_with('.') && accept(".")) named.selector = TRY(word());
    return named;
  }

  /// From the loosest binding to the tightest.
  static constexpr std::array<std::string_view, 6> kOperators{"|", "^", "&", "<< >>", "+ -", "* / %"};

  static Result<uint64_t> fold(char operation, uint64_t left, uint64_t right) {
    switch (operation) {
      case '|': return left | right;
      case '^': return left ^ right;
      case '&': return left & right;
      case '<': return right < 64 ? left << right : 0;
      case '>': return static_cast<uint64_t>(static_cast<int64_t>(left) >> std::min<uint64_t>(right, 63));
      case '+': return left + right;
      case '-': return left - right;
      case '*': return left * right;
      default:
        if (right == 0) return failure("a constant is divided by zero");
        return operation == '/' ? left / right : left % right;
    }
  }

  /// Only integers have operators.
  Result<Operand> expression(size_t level) {
    if (level == kOperators.size()) {
      if (++depth_ > kDeepestNesting) return failure("an expression is nested more than ", kDeepestNesting, " deep");
      Result<Operand> inner = primary();
      --depth_;
      return inner;
    }
    Operand left = TRY(expression(level + 1));
    for (bool found = true; found && left.kind == Operand::Kind::Integer;) {
      found = false;
      for (const std::string& operation : splitList(kOperators[level], " ")) {
        if (!accept(operation)) continue;
        const Operand right = TRY(expression(level + 1));
        if (right.kind != Operand::Kind::Integer) return failure("'", operation, "' needs two integers");
        left.bits = TRY(fold(operation[0], left.bits, right.bits));
        found = true;
      }
    }
    return left;
  }

  Result<uint64_t> integer(size_t level = 0) {
    const Operand value = TRY(expression(level));
    if (value.kind != Operand::Kind::Integer) return failure("expected an integer");
    return value.bits;
  }

  Result<Operand> operand() {
    Operand whole;
    if (accept("[")) {
      whole.kind = Operand::Kind::Address;
      whole.parts.push_back(TRY(expression(0)));
      if (peek() == '+' || peek() == '-') whole.bits = TRY(integer());
      TRY(expect("]"));
    } else if (accept("{")) {
      whole.kind = Operand::Kind::Vector;
      do {
        whole.parts.push_back(TRY(expression(0)));
      } while (accept(","));
      TRY(expect("}"));
    } else {
      Operand first = TRY(expression(0));
      if (!accept("|")) return first;
      whole.kind = Operand::Kind::Pair;
      whole.parts.push_back(std::move(first));
      whole.parts.push_back(TRY(expression(0)));
    }
    return whole;
  }

  Status declaredNames(Statement& declaration) {
    Operand declared;
    declared.name = TRY(word());
    if (accept("<")) {
      const uint64_t count = TRY(integer(kOperators.size()));
      if (count > kMostNumberedNames) return failure("it declares more than ", kMostNumberedNames, " names");
      for (uint64_t index = 0; index < count; ++index)
        declaration.operands.emplace_back().name = concat(declared.name, index);
      return expect(">");
    }
    while (accept("[")) {
      declared.bits = std::max<uint64_t>(declared.bits, 1) * TRY(integer());
      TRY(expect("]"));
    }
    declaration.operands.push_back(std::move(declared));
    return {};
  }

  Result<Statement> statement() {
    Statement next;
    if (peek() == '{' || peek() == '}') {
      next.kind = accept("{") || !accept("}") ? Statement::Kind::OpenScope : Statement::Kind::CloseScope;
      return next;
    }
    if (accept("@")) next.guard = TRY(expression(kOperators.size()));
    if (accept(".")) next.kind = Statement::Kind::Declaration;
    next.opcode = TRY(word());
    if (accept(":")) {
      next.kind = Statement::Kind::Label;
      return next;
    }
    if (next.opcode == "pragma") {
      rest_.remove_prefix(std::min(rest_.size(), rest_.find(';')));
      return next;
    }
    while (accept(".")) {
      std::string modifier = TRY(word());
      if (modifier == "align") {
        next.alignment = TRY(integer(kOperators.size()));
      } else {
        next.modifiers.push_back(std::move(modifier));
      }
    }
    if (accept(";")) return next;
    do {
      if (next.kind == Statement::Kind::Declaration) {
        TRY(declaredNames(next));
      } else {
        next.operands.push_back(TRY(operand()));
      }
    } while (accept(","));
    TRY(expect(";"));
    return next;
  }

  std::string_view rest_;
  int depth_ = 0;
};

}  // namespace

Result<std::vector<Statement>> parseStatements(std::string_view text) { return Parser(text).statements(); }

}  // namespace vernier::compiler::ptx
