#include "compiler/ptx/syntax/parser.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "common/abi/helper_refusal.h"
#include "compiler/ptx/syntax/declarations.h"
#include "compiler/ptx/syntax/expressions.h"
#include "compiler/ptx/syntax/limits.h"

namespace vernier::compiler::ptx {
namespace {

/// The number that the text starts with, which is then removed from it.
std::optional<unsigned> takeNumber(std::string_view& text) {
  uint16_t number = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
  text.remove_prefix(end - text.data());
  return problem == std::errc() ? std::optional<unsigned>(number) : std::nullopt;
}

/// Reads one module, or one piece of inline assembly.
class Parser {
 public:
  explicit Parser(const SourceText& source)
      : in_(source), hasDoubles_(source.text().find(".f64") != std::string_view::npos) {}

  Result<ModuleSyntax> module() {
    TRY(version());
    if (!in_.acceptWord(".target")) return in_.unexpected("'.target'");
    TRY(target());
    while (!in_.atEnd()) TRY(moduleDirective());
    return std::move(module_);
  }

  /// Up to the end of the text, or for a function up to the brace that ends it.
  Result<std::vector<Statement>> statements(bool inFunction) {
    std::vector<Statement> all;
    unsigned depth = 0;
    while (inFunction ? depth > 0 || !in_.accept("}") : !in_.atEnd()) {
      if (in_.atEnd()) return in_.unexpected("'}'");
      if (in_.accept(";") || TRY(acceptAnnotation())) continue;
      if (in_.sees("{") && ++depth > kDeepestNesting)
        return in_.errorAt(in_.here(), "scopes are nested more than {} deep", kDeepestNesting);
      if (in_.sees("}") && depth > 0) --depth;
      TRY(in_.countItem());
      TRY(statement(all.emplace_back()));
    }
    return all;
  }

 private:
  Status version() {
    if (in_.sees("\xff\xfe") || in_.sees("\xfe\xff"))
      return in_.errorAt(in_.here(), "the text is UTF-16; save it as UTF-8");
    if (!in_.acceptWord(".version")) return in_.unexpected("'.version', which starts a PTX module");
    const std::string_view written = in_.numeral();
    std::string_view rest = written;
    const std::optional<unsigned> major = takeNumber(rest);
    if (!major || rest.size() != 2 || rest[0] != '.' || !isDigit(rest[1]))
      return in_.errorAt(written, "expected a version such as 8.7");
    const unsigned number = 10 * *major + rest[1] - '0';
    if (number >= kOldestVersion && number <= kNewestVersion) return {};
    const Error error = in_.errorAt(written, "PTX {} is not supported; the versions are {}.{} to {}.{}", written,
                                    kOldestVersion / 10, kOldestVersion % 10, kNewestVersion / 10, kNewestVersion % 10);
    return Error{kPtxVersionError, error.message};
  }

  Status target() {
    do {
      const std::string_view word = TRY(in_.word());
      if (word == "debug" || word == "texmode_unified") continue;
      // Old compilers wrote this by default, and it changes nothing in a module with no doubles.
      if (word == "map_f64_to_f32" && !hasDoubles_) continue;
      if (!word.starts_with("sm_") && !word.starts_with("compute_"))
        return in_.errorAt(word, "the target '{}' is not supported", word);
      std::string_view rest = word.substr(word.find('_') + 1);
      module_.architecture = takeNumber(rest).value_or(0);
      if (module_.architecture == 0 || !(rest.empty() || rest == "a" || rest == "f"))
        return in_.errorAt(word, "expected a target such as sm_86, not '{}'", word);
    } while (in_.accept(","));
    return {};
  }

  Status addressSize() {
    const char* where = in_.here();
    if (TRY(parseIntegerTerm(in_)) == 64) return {};
    return in_.errorAt(where, "only 64-bit addresses are supported; compile for '.address_size 64'");
  }

  Status file() {
    std::string& path = module_.files[TRY(parseIntegerTerm(in_))];
    path = TRY(in_.quoted());
    if (in_.sees("\"")) {
      const std::string name = TRY(in_.quoted());
      path = name.starts_with('/') ? name : path + "/" + name;
    }
    while (in_.accept(",")) TRY(parseIntegerTerm(in_));
    return in_.countItem();
  }

  /// The directives that may stand anywhere, and change nothing that runs.
  Result<bool> acceptAnnotation() {
    if (in_.peek() != '.') return false;
    if (in_.acceptWord(".file")) {
      TRY(file());
    } else if (in_.acceptWord(".section")) {
      TRY(in_.skipBlock());
    } else if (in_.acceptWord(".pragma")) {
      do {
        TRY(in_.quoted());
      } while (in_.accept(","));
      TRY(in_.expect(";"));
    } else {
      return false;
    }
    return true;
  }

  Error unknownDirective() {
    const char* where = in_.here();
    if (!in_.accept(".")) return in_.unexpected("a directive");
    const Result<std::string_view> word = in_.word();
    if (!word.ok()) return word.error();
    if (*word == "tex") return in_.errorAt(where, "'.tex' is not supported; use texture objects");
    return in_.errorAt(where, "the directive '.{}' is unknown, or not supported here", *word);
  }

  Status moduleDirective() {
    if (in_.accept(";") || TRY(acceptAnnotation())) return {};
    if (in_.acceptWord(".target")) return target();
    if (in_.acceptWord(".address_size")) return addressSize();
    TRY(in_.countItem());
    if (in_.acceptWord(".loc")) {
      Statement unused;
      return location(unused);
    }
    if (in_.acceptWord(".alias")) {
      ModuleSyntax::Alias& alias = module_.aliases.emplace_back();
      alias.name = TRY(in_.word());
      TRY(in_.expect(","));
      alias.target = TRY(in_.word());
      return in_.expect(";");
    }
    const Linkage linkage = parseLinkage(in_);
    if (seesStateSpace(in_)) return parseVariables(in_, linkage, module_.variables);
    const bool isKernel = in_.acceptWord(".entry");
    if (!isKernel && !in_.acceptWord(".func")) return unknownDirective();
    FunctionSyntax& next = module_.functions.emplace_back();
    next.linkage = linkage;
    next.isKernel = isKernel;
    return function(next);
  }

  Status blockLimit(FunctionSyntax& function, bool isRequired) {
    uint64_t threads = 1;
    do {
      const char* where = in_.here();
      const uint64_t extent = std::min<uint64_t>(TRY(parseIntegerTerm(in_)), INT32_MAX);
      if (extent == 0) return in_.errorAt(where, "a block needs at least one thread in each dimension");
      threads = std::min<uint64_t>(threads * extent, INT32_MAX);
      if (isRequired) function.requiredBlock.push_back(std::to_string(extent));
    } while (in_.accept(","));
    function.mostThreads = threads;
    return {};
  }

  /// The directives that tune NVIDIA's code generator, or bound what no launch here asks for.
  bool acceptTuning() {
    constexpr std::array kDirectives{".minnctapersm",   ".maxnctapersm", ".maxnreg",
                                     ".maxclusterrank", ".abi_preserve", ".abi_preserve_control"};
    return std::ranges::any_of(kDirectives, [&](const char* directive) { return in_.acceptWord(directive); });
  }

  Result<bool> acceptClusterDirective(FunctionSyntax& function) {
    const char* where = in_.here();
    if (in_.acceptWord(".reqnctapercluster")) {
      do {
        TRY(parseIntegerTerm(in_));
      } while (in_.accept(","));
    } else if (!in_.acceptWord(".explicitcluster") && !in_.acceptWord(".blocksareclusters")) {
      return false;
    }
    function.clusterDirective = where;
    return true;
  }

  Status function(FunctionSyntax& function) {
    if (!function.isKernel) function.signature.results = TRY(parseParameters(in_));
    function.name = TRY(in_.word());
    function.signature.parameters = TRY(parseParameters(in_, !function.isKernel));
    while (in_.peek() == '.') {
      if (in_.acceptWord(".noreturn")) {
        function.signature.returns = false;
      } else if (in_.acceptWord(".maxntid")) {
        TRY(blockLimit(function, false));
      } else if (in_.acceptWord(".reqntid")) {
        TRY(blockLimit(function, true));
      } else if (acceptTuning()) {
        TRY(parseIntegerTerm(in_));
      } else if (!TRY(acceptClusterDirective(function)) && !TRY(acceptAnnotation())) {
        // Some compilers end a declaration with no semicolon.
        return function.linkage == Linkage::Extern ? Status() : unknownDirective();
      }
    }
    if (in_.accept(";")) return {};
    TRY(in_.expect("{"));
    function.body = TRY(statements(true));
    return {};
  }

  Status location(Statement& next) {
    next.kind = Statement::Kind::Location;
    const auto place = [&]() -> Status {
      for (int field = 0; field < 3; ++field) next.operands.emplace_back().bits = TRY(parseIntegerTerm(in_));
      return {};
    };
    TRY(place());
    if (!in_.accept(",")) return {};
    TRY(in_.expect("function_name"));
    in_.accept(".");
    TRY(parseValue(in_));
    for (const char* token : {",", "inlined_at"}) TRY(in_.expect(token));
    return place();
  }

  Status operands(Statement& next) {
    do {
      next.operands.push_back(TRY(parseOperand(in_, next.opcode == "call")));
    } while (in_.accept(","));
    return in_.expect(";");
  }

  Status labelled(Statement& next) {
    next.kind = Statement::Kind::Label;
    if (in_.acceptWord(".callprototype")) {
      next.kind = Statement::Kind::Prototype;
      next.prototype.results = TRY(parseParameters(in_));
      TRY(in_.expect("_"));
      next.prototype.parameters = TRY(parseParameters(in_, true));
      next.prototype.returns = !in_.acceptWord(".noreturn");
      while (acceptTuning()) TRY(parseIntegerTerm(in_));
      return in_.expect(";");
    }
    if (in_.acceptWord(".branchtargets")) {
      next.kind = Statement::Kind::BranchTargets;
    } else if (in_.acceptWord(".calltargets")) {
      next.kind = Statement::Kind::CallTargets;
    }
    return next.kind == Statement::Kind::Label ? Status() : operands(next);
  }

  Status statement(Statement& next) {
    next.where = in_.here();
    if (in_.sees("{") || in_.sees("}")) {
      next.kind = in_.accept("{") || !in_.accept("}") ? Statement::Kind::OpenScope : Statement::Kind::CloseScope;
      return {};
    }
    if (in_.acceptWord(".loc")) return location(next);
    if (in_.peek() == '.') {
      next.kind = Statement::Kind::Declaration;
      const Linkage linkage = parseLinkage(in_);
      return seesStateSpace(in_) ? parseVariables(in_, linkage, next.variables) : unknownDirective();
    }
    if (in_.accept("@")) next.guard = TRY(parseTerm(in_));
    const Result<std::string_view> opcode = in_.word();
    if (!opcode.ok()) return in_.unexpected("an instruction");
    next.opcode = *opcode;
    if (!next.guard && in_.accept(":")) return labelled(next);
    while (in_.accept(".")) {
      TRY(in_.countItem());
      next.modifiers.push_back(TRY(in_.word()));
    }
    return in_.accept(";") ? Status() : operands(next);
  }

  Scanner in_;
  bool hasDoubles_;
  ModuleSyntax module_;
};

}  // namespace

Result<ModuleSyntax> parseModule(const SourceText& source) {
  if (source.text().size() > kMostTextBytes) {
    return source.errorAt(source.text(), "the text has {} bytes; the limit is {}", source.text().size(),
                          kMostTextBytes);
  }
  return Parser(source).module();
}

Result<std::vector<Statement>> parseInlineAssembly(const SourceText& source) {
  return Parser(source).statements(false);
}

}  // namespace vernier::compiler::ptx
