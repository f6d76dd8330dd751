#include "compiler/dialect/spaces/attributes.h"

#include <clang/AST/Attr.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ParsedAttr.h>

#include "compiler/dialect/spaces/marks.h"

namespace vernier::compiler {
namespace {

using namespace clang;

constexpr const char* kDeclared = "vernier_declared";

/// clang makes the attribute's object itself, once for the process.
thread_local std::function<void(FunctionDecl&)> declarationHandler;

/// Null where a space has no effect.
FunctionDecl* functionWithSpace(Decl* declaration) {
  auto* function = dyn_cast<FunctionDecl>(declaration);
  const bool hasNone = function == nullptr || isa<CXXDeductionGuideDecl>(function);
  return hasNone || function->hasAttr<CUDAGlobalAttr>() ? nullptr : function;
}

class Host : public ParsedAttrInfo {
 public:
  Host() {
    static constexpr std::array kSpellings{Spelling{ParsedAttr::AS_GNU, "vernier_host"}};
    Spellings = kSpellings;
  }

  AttrHandling handleDeclAttribute(Sema& /*sema*/, Decl* declaration, const ParsedAttr& /*attribute*/) const override {
    if (FunctionDecl* function = functionWithSpace(declaration)) markHost(*function);
    return AttributeApplied;
  }
};

class Device : public ParsedAttrInfo {
 public:
  Device() {
    static constexpr std::array kSpellings{Spelling{ParsedAttr::AS_GNU, "vernier_device"}};
    Spellings = kSpellings;
  }

  AttrHandling handleDeclAttribute(Sema& sema, Decl* declaration, const ParsedAttr& attribute) const override {
    if (FunctionDecl* function = functionWithSpace(declaration)) markDevice(*function, attribute.getLoc());
    auto* variable = dyn_cast<VarDecl>(declaration);
    if (variable != nullptr && !variable->hasLocalStorage()) {
      variable->dropAttr<CUDADeviceAttr>();
      variable->addAttr(CUDADeviceAttr::Create(sema.Context, attribute.getRange()));
    }
    return AttributeApplied;
  }
};

class Declared : public ParsedAttrInfo {
 public:
  Declared() {
    static constexpr std::array kSpellings{Spelling{ParsedAttr::AS_GNU, kDeclared}};
    Spellings = kSpellings;
  }

  AttrHandling handleDeclAttribute(Sema& /*sema*/, Decl* declaration, const ParsedAttr& /*attribute*/) const override {
    declarationHandler(cast<FunctionDecl>(*declaration));
    return AttributeApplied;
  }
};

/// NVRTC's -default-device gives this to every variable. clang itself puts constants on the device.
class DeviceByDefault : public ParsedAttrInfo {
 public:
  DeviceByDefault() {
    static constexpr std::array kSpellings{Spelling{ParsedAttr::AS_GNU, "vernier_device_by_default"}};
    Spellings = kSpellings;
    IsSupportedByPragmaAttribute = 1;
  }

  void getPragmaAttributeMatchRules(SmallVectorImpl<std::pair<attr::SubjectMatchRule, bool>>& rules,
                                    const LangOptions& /*options*/) const override {
    rules.emplace_back(attr::SubjectMatchRule_variable_is_global, true);
  }

  AttrHandling handleDeclAttribute(Sema& sema, Decl* declaration, const ParsedAttr& attribute) const override {
    auto* variable = dyn_cast<VarDecl>(declaration);
    if (variable == nullptr || !variable->isFileVarDecl() || hasSpace(*variable)) return AttributeApplied;
    const bool isConstant = variable->isConstexpr() || variable->getType().isConstant(sema.Context);
    if (!isConstant || variable->hasExternalStorage())
      variable->addAttr(CUDADeviceAttr::Create(sema.Context, attribute.getRange()));
    return AttributeApplied;
  }

 private:
  static bool hasSpace(const VarDecl& variable) {
    return variable.hasAttr<CUDADeviceAttr>() || variable.hasAttr<CUDAConstantAttr>() ||
           variable.hasAttr<CUDASharedAttr>();
  }
};

const ParsedAttrInfoRegistry::Add<DeviceByDefault> kDefaultAttribute("vernier_device_by_default", "");
const ParsedAttrInfoRegistry::Add<Host> kHostAttribute("vernier_host", "");
const ParsedAttrInfoRegistry::Add<Device> kDeviceAttribute("vernier_device", "");
const ParsedAttrInfoRegistry::Add<Declared> kDeclaredAttribute(kDeclared, "");

}  // namespace

DeclarationWatch::DeclarationWatch(Sema& sema, std::function<void(FunctionDecl&)> handler) : sema_(sema) {
  declarationHandler = std::move(handler);
  IdentifierInfo* name = sema.PP.getIdentifierInfo(kDeclared);
  ParsedAttr* attribute = pool_.create(name, {}, {}, nullptr, 0, ParsedAttr::Form::GNU());
  attribute->setIsPragmaClangAttribute();
  sema.PragmaAttributeStack.push_back({{}, name, {{{}, attribute, {attr::SubjectMatchRule_function}, true}}});
}

DeclarationWatch::~DeclarationWatch() {
  llvm::erase_if(sema_.PragmaAttributeStack, [](const Sema::PragmaAttributeGroup& group) {
    return group.Namespace != nullptr && group.Namespace->getName() == kDeclared;
  });
}

}  // namespace vernier::compiler
