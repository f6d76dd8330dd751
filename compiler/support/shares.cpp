#include "compiler/support/shares.h"

namespace vernier::compiler {
namespace {

/// About a second's work, beside which a further process costs little.
constexpr size_t kLeastInstructions = 12000;
constexpr size_t kMostShares = 4;

void hideLocalSymbols(Module& module) {
  for (GlobalValue& symbol : module.global_values()) {
    if (!symbol.hasLocalLinkage()) continue;
    if (!symbol.hasName()) symbol.setName("unnamed.shared");
    symbol.setLinkage(GlobalValue::ExternalLinkage);
    symbol.setVisibility(GlobalValue::HiddenVisibility);
  }
}

/// The definition hides the symbol. If this did too, the object would list it without a type even where it is unused.
void declare(GlobalObject& symbol) {
  symbol.setLinkage(GlobalValue::ExternalLinkage);
  symbol.setVisibility(GlobalValue::DefaultVisibility);
  symbol.setComdat(nullptr);
}

}  // namespace

Shares divideIntoShares(Module& module) {
  std::vector<std::pair<size_t, Function*>> bySize;
  size_t total = 0;
  for (Function& function : module) {
    if (!function.isDeclaration()) total += bySize.emplace_back(function.getInstructionCount(), &function).first;
  }
  // A debugger expects one unit for a file, and an alias has to stay with its target.
  const bool isWhole = !module.debug_compile_units().empty() || !module.alias_empty();
  const size_t count = std::min({total / kLeastInstructions, bySize.size(), kMostShares});
  if (isWhole || count <= 1) return Shares(1);

  hideLocalSymbols(module);
  Shares shares(count);
  std::vector<size_t> sizes(count);
  std::ranges::sort(bySize, std::greater(), &std::pair<size_t, Function*>::first);
  for (const auto& [size, function] : bySize) {
    const auto smallest = min_element(sizes);
    *smallest += size;
    shares[smallest - sizes.begin()].push_back(function);
  }
  return shares;
}

void keepShare(Module& module, const Shares& shares, size_t kept) {
  for (const auto [index, share] : enumerate(shares)) {
    if (index == kept) continue;
    for (Function* function : share) {
      function->deleteBody();
      declare(*function);
    }
  }
  if (kept == 0) return;
  for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
    if (variable.hasAppendingLinkage()) {
      variable.eraseFromParent();
    } else if (!variable.isDeclaration()) {
      variable.setInitializer(nullptr);
      declare(variable);
    }
  }
}

}  // namespace vernier::compiler
