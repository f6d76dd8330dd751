// The part of the plugin that puts nvcc's model of execution spaces in place of clang's. marks.h says how.

#include <clang/AST/ASTLambda.h>
#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/SemaConsumer.h>

#include "compiler/dialect/spaces/attributes.h"
#include "compiler/dialect/spaces/early_halves.h"
#include "compiler/dialect/spaces/lambdas.h"
#include "compiler/dialect/spaces/marks.h"
#include "compiler/dialect/spaces/pooling.h"
#include "compiler/dialect/spaces/prelude.h"
#include "compiler/dialect/spaces/reading.h"
#include "compiler/dialect/spaces/variables.h"
#include "compiler/dialect/spaces/wrong_side.h"

namespace vernier::compiler {
namespace {

using namespace clang;

class ExemptingPragma : public PragmaHandler {
 public:
  explicit ExemptingPragma(bool& wasRead) : PragmaHandler("nv_exec_check_disable"), wasRead_(wasRead) {}
  void HandlePragma(Preprocessor& /*preprocessor*/, PragmaIntroducer /*introducer*/, Token& /*name*/) override {
    wasRead_ = true;
  }

 private:
  bool& wasRead_;
};

/// The one call that clang makes between the last instantiation and the diagnostics that it has held back.
class BeforeDeferredDiagnostics : public ExternalSemaSource {
 public:
  explicit BeforeDeferredDiagnostics(std::function<void()> action) : action_(std::move(action)) {}
  void ReadDeclsToCheckForDeferredDiags(llvm::SmallSetVector<Decl*, 4>& /*declarations*/) override { action_(); }

 private:
  std::function<void()> action_;
};

bool isExplicitSpecialisation(const FunctionDecl& function) {
  const unsigned lists = function.getNumTemplateParameterLists();
  return lists != 0 && function.getTemplateParameterList(lists - 1)->size() == 0;
}

/// clang generates code for a member or a lambda that is named, whatever its space.
void removeBody(FunctionDecl& function) {
  FunctionDecl* definition = function.getDefinition();
  if (definition == nullptr || !definition->hasBody()) return;
  definition->setBody(CompoundStmt::Create(function.getASTContext(), {}, {}, {}, {}));
  if (auto* constructor = dyn_cast<CXXConstructorDecl>(definition)) constructor->setNumCtorInitializers(0);
}

class Spaces : public SemaConsumer, public ASTMutationListener {
 public:
  explicit Spaces(LangOptions& options) : options_(options) {}

  void InitializeSema(Sema& sema) override {
    sema_ = &sema;
    auto reading = std::make_unique<Reading>(sema, options_);
    reading_ = reading.get();
    sema.TemplateInstCallbacks.push_back(std::move(reading));
    watch_.emplace(sema, [this](FunctionDecl& function) { declared(function); });
    sema.PP.setTokenWatcher([this, halves = EarlyHalves::watch(sema)](const Token& token) {
      if (halves != nullptr) halves->tokenRead(token);
      reading_->tokenRead(token);
      if (token.is(tok::eof)) watch_.reset();
    });
    sema.PP.AddPragmaHandler(new ExemptingPragma(nextIsUnchecked_));
    sema.addExternalSource(llvm::makeIntrusiveRefCnt<BeforeDeferredDiagnostics>([this] { finish(); }));
  }

  /// Each file that uses a precompiled header would read all the functions on this list. Those that it calls are
  /// checked in any case.
  void HandleTranslationUnit(ASTContext& /*context*/) override {
    if (sema_ != nullptr && sema_->TUKind == TU_Prefix) sema_->DeclsToCheckForDeferredDiags.clear();
  }

  void ForgetSema() override { watch_.reset(); }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    if (reading_ != nullptr) reading_->showSpaces();
    for (Decl* declaration : group) prepareForCodeGeneration(*declaration);
    return true;
  }

  void HandleInlineFunctionDefinition(FunctionDecl* function) override {
    if (options_.CUDAIsDevice) prepareForCodeGeneration(*function);
  }

  void HandleCXXStaticMemberVarInstantiation(VarDecl* variable) override { prepareForCodeGeneration(*variable); }

  ASTMutationListener* GetASTMutationListener() override { return this; }

  void CompletedTagDefinition(const TagDecl* tag) override {
    auto* record = dyn_cast<CXXRecordDecl>(tag->getDefinition());
    if (record != nullptr && record->isLambda()) describeClosure(*record);
  }

  void DeclarationMarkedUsed(const Decl* declaration) override {
    auto* used = const_cast<Decl*>(declaration);
    if (auto* variable = dyn_cast<VarDecl>(used)) placeUsedVariable(*sema_, *variable);
    auto* function = dyn_cast<FunctionDecl>(used);
    if (function == nullptr) return;
    if (isForOtherSide(*function)) {
      // Such twins have one symbol.
      if (function->isExternC() && function->isExternallyVisible() && twinOf(*sema_, *function) != nullptr) return;
      markOtherSide(*function);
      if (!options_.CUDAIsDevice) namedDeviceFunctions_.push_back(function);
    } else if (function->isVirtualAsWritten() || function->hasAttr<OverrideAttr>()) {
      roots_.push_back(function);
    }
  }

 private:
  void declared(FunctionDecl& function) {
    if (std::exchange(nextIsUnchecked_, false)) unchecked_.insert(&function);
    if (followsClang(function) || isa<CXXDeductionGuideDecl>(function)) return;
    const bool isFirst = isLambdaCallOperator(&function) || !poolSpaces(*sema_, function, reading_->bodyFollows());
    const bool isSpecialisation = isFirst && isExplicitSpecialisation(function);
    // clang then lets it inherit the template's spaces.
    if (isSpecialisation) reading_->hideSpaces();
    // As with --expt-relaxed-constexpr. clang sees to a function that names no space, unless spaces are hidden.
    const bool namesSpace = function.hasAttr<CUDADeviceAttr>() || (isFirst && function.hasAttr<CUDAHostAttr>());
    if (function.isConstexprSpecified() && !followsClang(function) && (namesSpace || isSpecialisation)) {
      markDevice(function, {});
      markHost(function);
    }
    lendHost(function);
  }

  void prepareForCodeGeneration(Decl& declaration) {
    if (declaration.isTemplated() || declaration.isInvalidDecl()) return;
    if (auto* function = dyn_cast<FunctionDecl>(&declaration)) {
      if (function->doesThisDeclarationHaveABody()) prepareDefinition(*function);
    } else if (auto* variable = dyn_cast<VarDecl>(&declaration)) {
      placeVariable(*variable);
      roots_.push_back(variable);
    } else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(declaration)) {
      for (Decl* member : cast<DeclContext>(declaration).decls()) prepareForCodeGeneration(*member);
    }
  }

  void prepareDefinition(FunctionDecl& function) {
    if (!isForOtherSide(function)) {
      if (spaceOf(function) == Space::Kernel || !(function.isInlined() || function.isTemplateInstantiation()))
        roots_.push_back(&function);
    } else if (options_.CUDAIsDevice) {
      // --hipstdpar would have a function without a space compiled for the device.
      markHost(function);
    } else if (reading_ != nullptr) {
      reading_->hideFromHost(function);
    }
  }

  void finish() {
    dropWrongSideDiagnostics(*sema_);
    if (sema_->getDiagnostics().hasErrorOccurred()) return;
    reportWrongSideUses(*sema_, roots_, unchecked_);
    for (FunctionDecl* function : namedDeviceFunctions_) {
      if (isForOtherSide(*function)) removeBody(*function);
    }
  }

  LangOptions& options_;
  Sema* sema_ = nullptr;
  Reading* reading_ = nullptr;
  std::optional<DeclarationWatch> watch_;
  bool nextIsUnchecked_ = false;
  FunctionSet unchecked_;
  std::vector<const ValueDecl*> roots_;
  std::vector<FunctionDecl*> namedDeviceFunctions_;
};

class SpacesAction : public PluginASTAction {
 protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef /*file*/) override {
    return std::make_unique<Spaces>(compiler.getLangOpts());
  }
  bool ParseArgs(const CompilerInstance& compiler, const std::vector<std::string>& /*arguments*/) override {
    return compiler.getLangOpts().CUDA;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<SpacesAction> kPlugin("vernier-spaces", "nvcc's execution spaces");

}  // namespace
}  // namespace vernier::compiler
