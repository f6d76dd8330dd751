// A plugin for clang that accepts what nvcc accepts, where clang has no option for it.

#include <clang/AST/ASTLambda.h>
#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>

#include "common/huge_pages.h"
#include "compiler/dialect/foreign_headers.h"
#include "compiler/dialect/host_macros.h"
#include "compiler/dialect/long_double.h"
#include "compiler/dialect/variadic_objects.h"

namespace vernier::compiler {
namespace {

using namespace clang;

constexpr llvm::StringLiteral kSharedLater = "vernier.shared";

/// nvcc leaves out the constructor of a local __shared__ variable, where clang refuses the variable. This attribute,
/// which follows `shared`, makes it a plain static one until its function is complete.
class SharedLater : public ParsedAttrInfo {
 public:
  SharedLater() {
    static constexpr std::array kSpellings{Spelling{ParsedAttr::AS_GNU, "vernier_unconstructed"}};
    Spellings = kSpellings;
  }

  AttrHandling handleDeclAttribute(Sema& sema, Decl* declaration, const ParsedAttr& /*attribute*/) const override {
    auto* variable = dyn_cast<VarDecl>(declaration);
    if (variable != nullptr && variable->hasAttr<CUDASharedAttr>() && mayBeConstructed(*variable)) {
      variable->dropAttr<CUDASharedAttr>();
      variable->setStorageClass(SC_Static);
      variable->addAttr(AnnotateAttr::CreateImplicit(sema.Context, kSharedLater, nullptr, 0));
    }
    return AttributeApplied;
  }

 private:
  static bool mayBeConstructed(const VarDecl& variable) {
    const auto* function = dyn_cast<FunctionDecl>(variable.getDeclContext());
    if (function == nullptr || variable.hasExternalStorage()) return false;
    // The consumer below finds a lambda only through the function around it.
    if (isLambdaCallOperator(function) && function->getParentFunctionOrMethod() == nullptr) return false;
    const Type* element = variable.getType()->getBaseElementTypeUnsafe();
    return element->isDependentType() || element->isRecordType();
  }
};

class Lenience : public ASTConsumer, public ASTMutationListener {
 public:
  explicit Lenience(CompilerInstance& compiler) : compiler_(compiler) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl* declaration : group) visit(*declaration);
    return true;
  }

  /// What comes from a precompiled header was visited when that was made.
  void HandleInterestingDecl(DeclGroupRef /*group*/) override {}

  void HandleInlineFunctionDefinition(FunctionDecl* function) override { visit(*function); }

  ASTMutationListener* GetASTMutationListener() override { return this; }

  void CompletedTagDefinition(const TagDecl* tag) override {
    auto* record = dyn_cast<RecordDecl>(tag->getDefinition());
    if (record != nullptr && compiler_.getLangOpts().CUDAIsDevice) padLongDoubleMembers(*record);
  }

 private:
  void visit(Decl& declaration) {
    if (auto* function = dyn_cast<FunctionDecl>(&declaration)) {
      if (function->isDependentContext()) return;
      restoreSharedVariables(*function);
      allowMissingReturn(*function);
      inlineIfOfForeignHalves(*function);
      if (compiler_.getLangOpts().CUDAIsDevice) adaptVariadicObjects(compiler_.getSema(), *function);
      if (function->hasAttr<CUDAGlobalAttr>() && function->doesThisDeclarationHaveABody())
        rejectLongDoubleParameters(*function);
    } else if (isa<NamespaceDecl, LinkageSpecDecl>(declaration)) {
      for (Decl* member : cast<DeclContext>(declaration).decls()) visit(*member);
    }
  }

  void restoreSharedVariables(FunctionDecl& function) {
    for (Decl* local : function.decls()) {
      if (const auto* closure = dyn_cast<CXXRecordDecl>(local); closure != nullptr && closure->isLambda())
        visit(*closure->getLambdaCallOperator());
      const auto* mark = local->getAttr<AnnotateAttr>();
      if (mark == nullptr || mark->getAnnotation() != kSharedLater) continue;
      auto& variable = cast<VarDecl>(*local);
      variable.dropAttr<AnnotateAttr>();
      variable.addAttr(CUDASharedAttr::CreateImplicit(compiler_.getASTContext()));
      const auto* construction = dyn_cast_or_null<CXXConstructExpr>(variable.getInit());
      if (variable.hasInit() && (construction == nullptr || !construction->getConstructor()->isDefaultConstructor()))
        compiler_.getDiagnostics().Report(variable.getLocation(), diag::err_shared_var_init);
    }
  }

  /// -fno-strict-return covers only the types that have no destructor. With this mark the result starts as zeros.
  static void allowMissingReturn(FunctionDecl& function) {
    const CXXRecordDecl* result = function.getReturnType()->getAsCXXRecordDecl();
    if (result == nullptr || !result->hasDefinition() || result->hasTrivialDestructor()) return;
    const auto* body = dyn_cast_or_null<CompoundStmt>(function.getBody());
    if (body != nullptr && !isa_and_present<ReturnStmt>(body->body_back())) function.setHasImplicitReturnZero(true);
  }

  CompilerInstance& compiler_;
};

class Dialect : public PluginASTAction {
 protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef /*file*/) override {
    useHugePages();
    redirectForeignHeaders(compiler);
    addForgetHostPragma(compiler.getPreprocessor());
    return std::make_unique<Lenience>(compiler);
  }
  bool ParseArgs(const CompilerInstance& /*compiler*/, const std::vector<std::string>& /*arguments*/) override {
    return true;
  }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const ParsedAttrInfoRegistry::Add<SharedLater> kAttribute("vernier_unconstructed", "");
const FrontendPluginRegistry::Add<Dialect> kPlugin("vernier-dialect", "what nvcc accepts");

}  // namespace
}  // namespace vernier::compiler
