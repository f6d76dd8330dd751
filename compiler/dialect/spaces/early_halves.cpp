#include "compiler/dialect/spaces/early_halves.h"

#include <clang/Basic/CharInfo.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Support/Path.h>

#include <array>
#include <cstdlib>

#include "common/early_halves.h"

namespace vernier::compiler {
namespace {

using namespace clang;

/// kHalvesHeader, and what it adds to the prelude from its folder.
constexpr auto kFiles = std::to_array<StringRef>({"half.h", "narrow_conversions.h", "narrow_float.inc"});

bool isInWord(char letter) { return isAsciiIdentifierContinue(letter); }

}  // namespace

EarlyHalves* EarlyHalves::watch(Sema& sema) {
  const PreprocessorOptions& options = sema.PP.getPreprocessorOpts();
  if (options.ImplicitPCHInclude.empty() || !llvm::is_contained(options.Includes, kHalvesHeader)) return nullptr;
  auto owned = std::make_unique<EarlyHalves>(sema);
  EarlyHalves* halves = owned.get();
  sema.PP.addPPCallbacks(std::move(owned));
  return halves;
}

void EarlyHalves::tokenRead(const Token& token) {
  if (wereIncluded_) return;
  if (token.is(tok::l_brace)) ++openBraces_;
  if (token.is(tok::r_brace)) --openBraces_;
  if (token.isNot(tok::identifier)) return;
  const IdentifierInfo* name = token.getIdentifierInfo();
  if (checkedNames_.insert(name).second && isOnlyOfHalves(*name)) std::_Exit(kHalvesAreTooEarly);
}

void EarlyHalves::MacroDefined(const Token& name, const MacroDirective* /*definition*/) {
  if (!wereIncluded_) changedMacros_[name.getIdentifierInfo()->getName()] = name.getIdentifierInfo();
}

void EarlyHalves::MacroUndefined(const Token& name, const MacroDefinition& definition,
                                 const MacroDirective* /*undefinition*/) {
  if (definition) MacroDefined(name, nullptr);
}

void EarlyHalves::InclusionDirective(SourceLocation /*hash*/, const Token& /*include*/, StringRef name,
                                     bool /*isAngled*/, CharSourceRange /*range*/, OptionalFileEntryRef file,
                                     StringRef /*searchPath*/, StringRef /*relativePath*/, const Module* /*module*/,
                                     bool /*imported*/, SrcMgr::CharacteristicKind /*kind*/) {
  if (name != kHalvesHeader || !file || std::exchange(wereIncluded_, true)) return;
  const StringRef folder = llvm::sys::path::parent_path(file->getName());
  // Most of the names are pasted together, and so are no words of the text.
  if (openBraces_ != 0 ||
      llvm::any_of(changedMacros_, [&](const auto& each) { return isOnlyOfHalves(*each.second); }) ||
      llvm::any_of(kFiles, [&](StringRef each) { return changesAnyWordOf(folder + "/" + each); }))
    std::_Exit(kHalvesAreTooEarly);
}

/// A further overload, as of atomicAdd, matters only to a program that has a half.
bool EarlyHalves::isOnlyOfHalves(const IdentifierInfo& name) const {
  if (!name.isFromAST()) return false;
  const DeclContext::lookup_result namesakes = sema_.Context.getTranslationUnitDecl()->lookup(&name);
  const auto isOfHalves = [&](const NamedDecl* found) {
    const SourceManager& sources = sema_.getSourceManager();
    const StringRef file = sources.getFilename(sources.getExpansionLoc(found->getCanonicalDecl()->getLocation()));
    return found->isFromASTFile() && llvm::is_contained(kFiles, llvm::sys::path::filename(file));
  };
  return !namesakes.empty() && llvm::all_of(namesakes, isOfHalves);
}

bool EarlyHalves::changesAnyWordOf(const Twine& path) const {
  const auto file = sema_.PP.getFileManager().getBufferForFile(path.str());
  if (!file) return true;
  for (StringRef rest = (*file)->getBuffer(); !rest.empty(); rest = rest.drop_while(isInWord).drop_until(isInWord)) {
    if (changedMacros_.contains(rest.take_while(isInWord))) return true;
  }
  return false;
}

}  // namespace vernier::compiler
