#include "compiler/dialect/long_double.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>

namespace vernier::compiler {
namespace {

using namespace clang;

constexpr uint64_t kHostBytes = 16;

bool isMadeOfLongDoubles(QualType type) {
  return type->getBaseElementTypeUnsafe()->isSpecificBuiltinType(BuiltinType::LongDouble);
}

/// No padding makes up for the elements of an array.
bool holdsArrayOfLongDoubles(QualType type) {
  const RecordDecl* record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (record == nullptr) return type->isArrayType() && isMadeOfLongDoubles(type);
  const auto inBase = [](const CXXBaseSpecifier& base) { return holdsArrayOfLongDoubles(base.getType()); };
  const auto* derived = dyn_cast<CXXRecordDecl>(record);
  if (derived != nullptr && derived->hasDefinition() && llvm::any_of(derived->bases(), inBase)) return true;
  return llvm::any_of(record->fields(),
                      [](const FieldDecl* field) { return holdsArrayOfLongDoubles(field->getType()); });
}

Expr* literal(const ASTContext& context, uint64_t value) {
  auto* number = IntegerLiteral::Create(context, llvm::APInt(32, value), context.UnsignedIntTy, {});
  return ConstantExpr::Create(context, number, APValue(llvm::APSInt(number->getValue())));
}

void alignAsOnHost(FieldDecl& field) {
  ASTContext& context = field.getASTContext();
  field.addAttr(AlignedAttr::CreateImplicit(context, true, literal(context, kHostBytes)));
}

}  // namespace

void padLongDoubleMembers(RecordDecl& record) {
  if (record.isDependentContext() || record.isInvalidDecl()) return;
  ASTContext& context = record.getASTContext();
  bool followsOne = false;
  for (FieldDecl* field : record.fields()) {
    const bool isOne = isMadeOfLongDoubles(field->getType());
    if (isOne || followsOne) alignAsOnHost(*field);
    followsOne = isOne;
  }
  if (!followsOne || record.isLambda()) return;
  // Or a derived class would put its members in the rest of the room.
  FieldDecl* end = FieldDecl::Create(context, &record, {}, {}, nullptr, context.CharTy, nullptr, literal(context, 0),
                                     false, ICIS_NoInit);
  end->setAccess(AS_public);
  end->setImplicit();
  alignAsOnHost(*end);
  record.addDecl(end);
}

void rejectLongDoubleParameters(const FunctionDecl& kernel) {
  DiagnosticsEngine& diagnostics = kernel.getASTContext().getDiagnostics();
  for (const ParmVarDecl* parameter : kernel.parameters()) {
    QualType type = parameter->getType();
    if (type->isPointerType()) type = type->getPointeeType();
    if (!parameter->isReferenced() || !(isMadeOfLongDoubles(type) || holdsArrayOfLongDoubles(type))) continue;
    diagnostics.Report(parameter->getLocation(),
                       diagnostics.getCustomDiagID(DiagnosticsEngine::Error,
                                                   "a kernel cannot share a 'long double' with the host, since device "
                                                   "code takes it for a 'double'; use 'double'"));
  }
}

}  // namespace vernier::compiler
