#include "compiler/ptx/translate/module.h"

#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "common/abi/kernel_abi.h"
#include "compiler/lower/interface.h"
#include "compiler/lower/pointers.h"
#include "compiler/ptx/syntax/limits.h"
#include "compiler/ptx/syntax/parser.h"
#include "compiler/ptx/translate/adapters.h"
#include "compiler/ptx/translate/functions.h"
#include "compiler/ptx/translate/line_table.h"
#include "compiler/ptx/translate/variables.h"

namespace vernier::compiler::ptx {
namespace {

bool isDefinition(const Variable& variable) { return variable.linkage != Linkage::Extern; }
bool isDefinition(const FunctionSyntax& function) { return function.body.has_value(); }

bool isOfEachThread(const Variable* variable) {
  return (variable->space == Space::Register && !variable->numbered) || variable->space == Space::Local;
}

bool agree(const Variable& one, const Variable& other) { return one.space == other.space; }

bool agree(const FunctionSyntax& one, const FunctionSyntax& other) {
  const auto sameSizes = [](const std::vector<Variable>& left, const std::vector<Variable>& right) {
    return std::ranges::equal(left, right, {}, &Variable::bytes, &Variable::bytes);
  };
  return one.isKernel == other.isKernel && sameSizes(one.signature.results, other.signature.results) &&
         sameSizes(one.signature.parameters, other.signature.parameters);
}

/// Fills one module from its syntax, and owns the table of its symbols. It borrows the rest.
class Translator {
 public:
  Translator(const SourceText& source, const ModuleSyntax& syntax, TranslatedModule& output)
      : source_(source), syntax_(syntax), module_(*output.ir), places_(output.places) {}

  Status translate() {
    const std::vector<const FunctionSyntax*> functions = TRY(onePerName(syntax_.functions));
    std::vector<const Variable*> variables = TRY(onePerName(syntax_.variables));
    const SmallVector<const Variable*> threadVariables(make_filter_range(variables, isOfEachThread));
    std::erase_if(variables, isOfEachThread);
    for (const FunctionSyntax* function : functions) TRY(declare(*function));
    for (const Variable* variable : variables) TRY(declare(*variable));
    for (const Variable* variable : variables) TRY(initialise(*variable));

    LineTable lines(module_, source_, syntax_);
    const Surroundings around{.source = source_,
                              .moduleSymbols = &symbols_,
                              .lines = &lines,
                              .isForLaterTarget = syntax_.architecture > kComputeCapability};
    for (const FunctionSyntax* function : functions)
      TRY(defineFunction(*cast<Function>(find(function->name)->value), *function, around, threadVariables));
    lines.finish();
    for (const ModuleSyntax::Alias& alias : syntax_.aliases) TRY(defineAlias(alias));
    keepEntryPoints();
    return {};
  }

 private:
  /// The definition of each name, or else its first declaration.
  template <typename Syntax>
  Result<std::vector<const Syntax*>> onePerName(const std::vector<Syntax>& all) const {
    std::vector<const Syntax*> chosen;
    StringMap<size_t> indices;
    for (const Syntax& next : all) {
      const auto [entry, isNew] = indices.try_emplace(next.name, chosen.size());
      const Syntax*& earlier = isNew ? chosen.emplace_back(&next) : chosen[entry->second];
      if (isNew) continue;
      const bool isTwice = isDefinition(*earlier) && isDefinition(next);
      if (isTwice || !agree(*earlier, next)) {
        return source_.errorAt(next.name, "'{}{} on line {}{}", next.name,
                               isTwice ? "' is defined" : "' is declared differently", source_.lineOf(earlier->name),
                               isTwice ? " already" : "");
      }
      if (isDefinition(next)) earlier = &next;
    }
    return chosen;
  }

  const Symbol* find(StringRef name) const {
    const auto found = symbols_.find(name);
    return found != symbols_.end() ? &found->second : nullptr;
  }

  Status add(std::string_view name, const Symbol& symbol) {
    places_[symbol.value->getName()] = Where(name).start;
    if (symbols_.try_emplace(name, symbol).second) return {};
    return source_.errorAt(name, "'{}' is also the name of a function", name);
  }

  Status declare(const FunctionSyntax& function) {
    const Where where = function.name;
    if (function.isKernel && isReservedName(function.name))
      return source_.errorAt(where, "the name '{}' is reserved", function.name);
    if (function.linkage == Linkage::Common || (function.linkage == Linkage::Extern && function.body))
      return source_.errorAt(where, "a function with a body cannot be .extern, and none can be .common");
    Function& declared = declareFunction(module_, function);
    if (function.isKernel && syntax_.architecture != 0)
      declared.addFnAttr(kArchitectureAttribute, std::to_string(syntax_.architecture));
    if (!function.requiredBlock.empty())
      declared.addFnAttr(kRequiredBlockAttribute, vernier::join(function.requiredBlock, ","));
    return add(function.name, {.kind = Symbol::Kind::Function,
                               .value = &declared,
                               .signature = function.isKernel ? nullptr : &function.signature});
  }

  Status declare(const Variable& variable) {
    if (isDefinition(variable) && variable.space >= Space::Global) {
      const bool isConstant = variable.space == Space::Constant;
      const uint64_t limit = isConstant ? abi::kMaxConstantBytes : kMostGlobalBytes;
      uint64_t& total = isConstant ? constantBytes_ : globalBytes_;
      total += variable.bytes();
      if (total > limit) {
        return source_.errorAt(variable.name, "the {} variables take {} bytes with this one; the limit is {}",
                               isConstant ? ".const" : ".global", total, limit);
      }
    }
    return add(variable.name, Symbol::ofVariable(*TRY(declareVariable(module_, variable, source_)), variable));
  }

  Status initialise(const Variable& variable) {
    Symbol& symbol = symbols_[variable.name];
    TRY(initialiseVariable(*cast<GlobalVariable>(symbol.value), variable, source_,
                           [this](StringRef name) { return find(name); }));
    // A table of functions can stand for the prototype of an indirect call.
    const Symbol* first = variable.initialiser.empty() ? nullptr : find(variable.initialiser.front().symbol);
    if (first != nullptr) symbol.signature = first->signature;
    return {};
  }

  Status defineAlias(const ModuleSyntax::Alias& alias) const {
    const auto function = [&](std::string_view name) {
      const Symbol* symbol = find(name);
      return symbol != nullptr && symbol->signature != nullptr ? dyn_cast<Function>(symbol->value) : nullptr;
    };
    Function* declared = function(alias.name);
    Function* target = function(alias.target);
    if (declared == nullptr || !declared->isDeclaration())
      return source_.errorAt(alias.name, "an alias must be a function that is declared with no body");
    if (target == nullptr || target->isDeclaration() || target->getFunctionType() != declared->getFunctionType())
      return source_.errorAt(alias.target, "an alias must name a defined function with the same parameters");
    defineAsCallOf(*declared, *target);
    declared->setLinkage(target->getLinkage());
    return {};
  }

  /// The host can name these whatever their linkage, and the linker would drop an internal one.
  void keepEntryPoints() {
    SmallVector<GlobalValue*> kept;
    append_range(kept, kernelsOf(module_));
    for (GlobalVariable& variable : module_.globals()) {
      if (isHostVisible(variable)) kept.push_back(&variable);
    }
    if (!kept.empty()) appendToCompilerUsed(module_, kept);
  }

  const SourceText& source_;
  const ModuleSyntax& syntax_;
  Module& module_;
  StringMap<const char*>& places_;
  Symbols symbols_;
  uint64_t constantBytes_ = 0;
  uint64_t globalBytes_ = 0;
};

}  // namespace

Result<TranslatedModule> translateModule(const SourceText& source, LLVMContext& context) {
  const ModuleSyntax syntax = TRY(parseModule(source));
  TranslatedModule output{std::make_unique<Module>(source.name(), context), {}};
  const Triple triple("nvptx64-nvidia-cuda");
  output.ir->setTargetTriple(triple);
  output.ir->setDataLayout(triple.computeDataLayout());
  output.ir->getOrInsertNamedMetadata(kIntegerAddressesMark);
  TRY(Translator(source, syntax, output).translate());
  return output;
}

}  // namespace vernier::compiler::ptx
