// A precompiled prelude may hold the declarations of cuda_fp16.h before the program asks for them. This ends the
// process as soon as the program could tell, and nvcc starts again without them.
#pragma once

#include <clang/Sema/Sema.h>

namespace vernier::compiler {

class EarlyHalves : public clang::PPCallbacks {
 public:
  /// Returns null if the prelude has no halves. The preprocessor owns the result.
  static EarlyHalves* watch(clang::Sema& sema);

  explicit EarlyHalves(clang::Sema& sema) : sema_(sema) {}

  void tokenRead(const clang::Token& token);

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* definition) override;
  void MacroUndefined(const clang::Token& name, const clang::MacroDefinition& definition,
                      const clang::MacroDirective* undefinition) override;
  void InclusionDirective(clang::SourceLocation hash, const clang::Token& include, llvm::StringRef name, bool isAngled,
                          clang::CharSourceRange range, clang::OptionalFileEntryRef file, llvm::StringRef searchPath,
                          llvm::StringRef relativePath, const clang::Module* module, bool imported,
                          clang::SrcMgr::CharacteristicKind kind) override;

 private:
  bool isOnlyOfHalves(const clang::IdentifierInfo& name) const;
  bool changesAnyWordOf(const llvm::Twine& path) const;

  clang::Sema& sema_;
  bool wereIncluded_ = false;
  int openBraces_ = 0;
  llvm::DenseSet<const clang::IdentifierInfo*> checkedNames_;
  llvm::StringMap<const clang::IdentifierInfo*> changedMacros_;
};

}  // namespace vernier::compiler
