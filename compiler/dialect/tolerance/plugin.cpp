// The part of the plugin that gives clang the tolerance of NVIDIA's nvcc. It holds back all diagnostics until the file
// has been read. If an error among them can be repaired, clang starts again on edited text. Otherwise the policy says
// which of them are printed.
//
// Its arguments are `all-warnings`, `permissive`, `no-host-side`, those that NvccSeverities takes, and for a new start
// `restarted` and the edits.

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTMutationListener.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/SemaConsumer.h>

#include "compiler/dialect/prelude_record.h"
#include "compiler/dialect/tolerance/assembly_texts.h"
#include "compiler/dialect/tolerance/gcc_version.h"
#include "compiler/dialect/tolerance/later_standard.h"
#include "compiler/dialect/tolerance/letter_macros.h"
#include "compiler/dialect/tolerance/mender.h"
#include "compiler/dialect/tolerance/repairs.h"
#include "compiler/dialect/tolerance/restart.h"
#include "compiler/dialect/tolerance/x86_built_ins.h"

namespace vernier::compiler {
namespace {

using namespace clang;

constexpr StringRef kName = "vernier_tolerance";
constexpr const char* kRestarted = "restarted";
/// A repair can bring to light an error that the first one hid.
constexpr int kMostRestarts = 12;

class Tolerance : public SemaConsumer, public ASTMutationListener {
 public:
  Tolerance(CompilerInstance& compiler, ArrayRef<std::string> arguments)
      : compiler_(compiler),
        policy_(compiler.getPreprocessor(), arguments),
        restarts_(llvm::count(arguments, kRestarted)) {}

  void InitializeSema(Sema& sema) override { collector_ = &Collector::install(sema); }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl* declaration : group) {
      if (restarts_ > 0) pasteAssemblyTexts(*declaration);
      if (const auto* function = dyn_cast<FunctionDecl>(declaration))
        instantiated_.insert(function->getTemplateInstantiationPattern());
    }
    return true;
  }

  ASTMutationListener* GetASTMutationListener() override { return this; }

  /// clang has no error for a constant of the host that is missing on the device, because it is computed at the start.
  void DeclarationMarkedUsed(const Decl* declaration) override {
    const auto* variable = dyn_cast<VarDecl>(declaration);
    if (variable != nullptr && compiler_.getLangOpts().CUDAIsDevice && variable->isFileVarDecl() &&
        variable->hasInit() && !variable->hasConstantInitialization()) {
      computedAtStart_.push_back(variable);
    }
  }

  /// In a constant expression, clang allows only the values that fit the bits of the enumerators.
  void CompletedTagDefinition(const TagDecl* tag) override {
    auto* enumeration = dyn_cast<EnumDecl>(tag->getDefinition());
    if (enumeration == nullptr || enumeration->isFixed() || enumeration->isDependentContext()) return;
    const QualType type = enumeration->getIntegerType();
    const unsigned bits = compiler_.getASTContext().getIntWidth(type);
    const unsigned negative = type->isSignedIntegerType() ? bits : 0;
    const unsigned positive = type->isSignedIntegerType() ? bits - 1 : bits;
    // That comes here again.
    if (enumeration->getNumNegativeBits() != negative || enumeration->getNumPositiveBits() != positive)
      enumeration->completeDefinition(type, enumeration->getPromotionType(), positive, negative);
  }

  void HandleTranslationUnit(ASTContext& /*context*/) override {
    if (const std::vector<Edit> edits = repairs(); !edits.empty()) {
      std::vector<std::string> arguments{kRestarted};
      for (const Edit& edit : edits) arguments.push_back(edit.toArgument());
      restart(compiler_, kName, arguments);
    }
    collector_->release([this](const Finding& finding) {
      return !finding.isError() && isInUnusedTemplate(finding) ? DiagnosticsEngine::Ignored : policy_.judge(finding);
    });
  }

 private:
  bool isInUnusedTemplate(const Finding& finding) const {
    const FunctionDecl* pattern = finding.enclosingTemplate();
    return pattern != nullptr && !instantiated_.contains(pattern);
  }

  std::vector<Edit> repairs() const {
    if (restarts_ == kMostRestarts || compiler_.getDiagnostics().hasFatalErrorOccurred()) return {};
    Editor editor(compiler_.getSourceManager(), compiler_.getLangOpts());
    for (const VarDecl* variable : computedAtStart_) callConstantForms(*variable, editor);
    const auto errors =
        llvm::make_filter_range(collector_->findings(), [](const auto& each) { return each.isError(); });
    for (const Finding& error : errors) {
      repairExpression(error, policy_, editor);
      repairConstant(error, editor);
      repairDeclaration(error, policy_, editor);
      repairPragma(error, editor);
      repairAssembly(error, editor);
      repairTemplate(error, editor);
    }
    // Only now is it known what is instantiated, since an error can hide a use.
    if (!editor.edits().empty()) return editor.edits();
    llvm::DenseSet<const FunctionDecl*> discarded;
    for (const Finding& error : errors) {
      if (isInUnusedTemplate(error) && discarded.insert(error.enclosingTemplate()).second)
        discardTemplateBody(error, editor);
      if (error.deviceTemplate != nullptr && discarded.insert(error.deviceTemplate).second)
        emptyDeviceTemplate(error, editor);
    }
    return editor.edits();
  }

  CompilerInstance& compiler_;
  WarningPolicy policy_;
  int restarts_;
  Collector* collector_ = nullptr;
  llvm::DenseSet<const FunctionDecl*> instantiated_;
  std::vector<const VarDecl*> computedAtStart_;
};

class ToleranceAction : public PluginASTAction {
 protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef /*file*/) override {
    std::vector<Edit> edits;
    for (const std::string& argument : arguments_) {
      if (const std::optional<Edit> edit = Edit::fromArgument(argument)) edits.push_back(*edit);
    }
    if (!edits.empty()) switchStandardAtMarks(compiler);
    compiler.getPreprocessor().addPPCallbacks(createMender(compiler.getSourceManager(), std::move(edits)));
    claimRecentGcc(compiler.getPreprocessor());
    hideLetterMacrosFromCccl(compiler.getPreprocessor());
    // nvcc's precompiled prelude has to keep the built-ins. Any other may have included their declarations already.
    const bool readsPrecompiled = !compiler.getPreprocessorOpts().ImplicitPCHInclude.empty();
    if (readsPrecompiled == hasPreludeRecord(compiler)) postponeX86BuiltIns(compiler.getPreprocessor());
    return std::make_unique<Tolerance>(compiler, arguments_);
  }
  bool ParseArgs(const CompilerInstance& compiler, const std::vector<std::string>& arguments) override {
    arguments_ = arguments;
    return compiler.getLangOpts().CUDA;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }

 private:
  std::vector<std::string> arguments_;
};

const FrontendPluginRegistry::Add<ToleranceAction> kPlugin(kName, "nvcc's tolerance");

}  // namespace
}  // namespace vernier::compiler
