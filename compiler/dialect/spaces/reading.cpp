#include "compiler/dialect/spaces/reading.h"

#include <clang/Sema/SemaCUDA.h>

#include "compiler/dialect/spaces/marks.h"
#include "compiler/dialect/spaces/pooling.h"
#include "compiler/dialect/spaces/prelude.h"

namespace vernier::compiler {
namespace {

using namespace clang;

template <class Kind>
Kind* instantiated(const Sema::CodeSynthesisContext& context) {
  if (context.Kind != Sema::CodeSynthesisContext::TemplateInstantiation) return nullptr;
  return dyn_cast_or_null<Kind>(context.Entity);
}

/// The function whose body, signature or default argument is being instantiated, or null.
const FunctionDecl* functionAround(const Decl* entity) {
  if (isa_and_present<ParmVarDecl>(entity)) return dyn_cast<FunctionDecl>(entity->getDeclContext());
  return entity != nullptr ? entity->getAsFunction() : nullptr;
}

bool isDeviceCode(const FunctionDecl* function) {
  return function != nullptr && (spaceOf(*function) == Space::Device || spaceOf(*function) == Space::Kernel);
}

}  // namespace

void Reading::tokenRead(const Token& token) {
  showSpaces();
  for (FunctionDecl* function : hiddenFromHost_) lendHost(*function);
  hiddenFromHost_.clear();
  followBodies();
  const bool initialisesDeviceVariable = sema_.CUDA().CurCUDATargetCtx.Target == CUDAFunctionTarget::Device;
  letNameHost(bodyIsDeviceCode_ || initialisesDeviceVariable);
  // As in sizeof(__popc(0)). The parser has yet to choose among the overloads.
  if (lastName_ != nullptr && token.is(tok::l_paren) && sema_.isUnevaluatedContext())
    lendHostToNamesakes(sema_.Context, *lastName_);
  lastToken_ = token.getKind();
  lastName_ = token.is(tok::identifier) ? token.getIdentifierInfo() : nullptr;
}

bool Reading::bodyFollows() const {
  return lastToken_ == tok::l_brace || lastToken_ == tok::colon || lastToken_ == tok::kw_try;
}

void Reading::hideSpaces() {
  spacesAreHidden_ = true;
  options_.CUDA = false;
}

void Reading::showSpaces() {
  spacesAreHidden_ = false;
  options_.CUDA = true;
}

void Reading::hideFromHost(FunctionDecl& function) {
  if (takeHostBack(function)) hiddenFromHost_.push_back(&function);
}

/// A member that is defined in its class is read from saved tokens, which do not come here. But it is inline, so clang
/// holds back what it finds there.
void Reading::followBodies() {
  FunctionDecl* current = sema_.getCurFunctionDecl();
  if (current == body_) return;
  if (body_ != nullptr) lendHost(*body_);
  body_ = current;
  bodyIsDeviceCode_ = isDeviceCode(body_);
  if (body_ != nullptr && !body_->isDependentContext()) takeHostBack(*body_);
}

/// The device side always has this option. On the host side, a function for both must not: clang would no longer prefer
/// the host's overloads of the prelude to the device's.
void Reading::letNameHost(bool inDeviceCode) { options_.HIPStdPar = options_.CUDAIsDevice || inDeviceCode; }

void Reading::atTemplateBegin(const Sema& /*sema*/, const Sema::CodeSynthesisContext& context) {
  couldNameHost_.push_back(options_.HIPStdPar);
  letNameHost(options_.CUDAIsDevice || isDeviceCode(functionAround(context.Entity)));
  options_.CUDA = true;
  if (auto* function = instantiated<FunctionDecl>(context)) takeHostBack(*function);
  const auto* record = instantiated<CXXRecordDecl>(context);
  const CXXRecordDecl* pattern = record != nullptr ? record->getTemplateInstantiationPattern() : nullptr;
  if (pattern != nullptr && pattern->hasDefinition()) poolSpacesOfFriends(sema_, *pattern);
}

void Reading::atTemplateEnd(const Sema& /*sema*/, const Sema::CodeSynthesisContext& context) {
  letNameHost(couldNameHost_.pop_back_val());
  if (couldNameHost_.empty() && spacesAreHidden_) options_.CUDA = false;
  if (auto* function = instantiated<FunctionDecl>(context)) lendHost(*function);
}

}  // namespace vernier::compiler
