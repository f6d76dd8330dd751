// Follows the parser, to give clang the view of spaces that suits what it is reading.
#pragma once

#include <clang/Sema/TemplateInstCallback.h>

namespace vernier::compiler {

/// A __device__ function has the host lent to it, except in its own body, which clang would check for the host too. And
/// while clang looks for the template that an explicit specialisation belongs to, it knows of no spaces at all.
/// Sema owns this object.
class Reading : public clang::TemplateInstantiationCallback {
 public:
  Reading(clang::Sema& sema, clang::LangOptions& options) : sema_(sema), options_(options) {}

  /// The parser is one token ahead of what clang has acted on.
  void tokenRead(const clang::Token& token);

  /// For a function whose declaration clang is acting on.
  bool bodyFollows() const;

  /// Both last until the next token at the latest.
  void hideSpaces();
  void hideFromHost(clang::FunctionDecl& function);

  void showSpaces();

  void initialize(const clang::Sema& /*sema*/) override {}
  void finalize(const clang::Sema& /*sema*/) override {}
  void atTemplateBegin(const clang::Sema& sema, const clang::Sema::CodeSynthesisContext& context) override;
  void atTemplateEnd(const clang::Sema& sema, const clang::Sema::CodeSynthesisContext& context) override;

 private:
  void followBodies();
  void letNameHost(bool inDeviceCode);

  clang::Sema& sema_;
  clang::LangOptions& options_;
  clang::tok::TokenKind lastToken_ = clang::tok::unknown;
  const clang::IdentifierInfo* lastName_ = nullptr;
  bool spacesAreHidden_ = false;
  /// One for each instantiation in progress, of the code around it.
  llvm::SmallVector<bool> couldNameHost_;
  clang::FunctionDecl* body_ = nullptr;
  bool bodyIsDeviceCode_ = false;
  llvm::SmallVector<clang::FunctionDecl*> hiddenFromHost_;
};

}  // namespace vernier::compiler
