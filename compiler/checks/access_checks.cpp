#include "compiler/checks/access_checks.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/analysis/memory/memory_uses.h"
#include "compiler/checks/accesses.h"
#include "compiler/lower/primitives.h"

namespace vernier::compiler {
namespace {

using abi::CheckEvent;
using abi::CheckSpace;
using abi::CheckTool;
using Check = CheckWriter::Check;

constexpr StringRef kMalloc = "__vernier_malloc";
constexpr StringRef kFree = "__vernier_free";
constexpr uint64_t kLargestVariable = INT32_MAX;

/// Null if it may be one of several.
Value* objectBehind(Value& pointer) {
  SmallVector<const Value*, 4> objects;
  getUnderlyingObjects(&pointer, objects, nullptr, 0);
  return objects.size() == 1 ? const_cast<Value*>(objects.front()) : nullptr;
}

/// Such as the counts of barriers. The variables that a part imports have such names too.
bool belongsToToolkit(const GlobalVariable& variable) {
  return variable.getName().starts_with("__vernier_") && !variable.getName().starts_with("__vernier_private.");
}

bool isParameterBuffer(const Value& object) {
  const auto* argument = dyn_cast<Argument>(&object);
  return argument != nullptr && argument->getParent()->use_empty() && argument->hasNoAliasAttr();
}

/// Fills in the space and the size. False unless the object is a variable whose size is known, if only at the launch.
bool describeVariable(const Value& object, abi::CheckSite& site) {
  if (const auto* local = dyn_cast<AllocaInst>(&object)) {
    const std::optional<TypeSize> bytes = local->getAllocationSize(local->getDataLayout());
    if (!bytes || *bytes == 0) return false;
    site.space = CheckSpace::LocalVariable;
    site.variableBytes = *bytes;
    return true;
  }
  const auto* variable = dyn_cast<GlobalVariable>(&object);
  if (variable == nullptr) return false;
  const bool isShared = variable->getAddressSpace() == kSharedSpace;
  const uint64_t bytes = variable->isDeclaration() ? 0 : sizeOf(*variable);
  if (bytes > kLargestVariable || (bytes == 0 && !(isShared && variable->isDeclaration()))) return false;
  site.space = isShared ? CheckSpace::SharedVariable : CheckSpace::GlobalVariable;
  site.variableBytes = bytes;
  return true;
}

/// It leaves a local array's address alone where it can, so that the array can still be interleaved by lane.
Value* offsetInto(IRBuilderBase& builder, Value& object, const Access& access) {
  Type* type = access.instruction->getDataLayout().getIndexType(object.getType());
  const auto number = [&](int64_t value) { return ConstantInt::getSigned(type, value, true); };
  const SplitPointer split(*access.pointer, access.instruction->getDataLayout());
  Value* offset = number(split.constant + access.shift);
  if (split.root != &object) {
    Value* root = builder.CreatePointerBitCastOrAddrSpaceCast(split.root, object.getType());
    Value* distance = builder.CreateSub(builder.CreatePtrToInt(root, type), builder.CreatePtrToInt(&object, type));
    offset = builder.CreateAdd(distance, offset);
  }
  for (const auto& [index, factor] : split.terms)
    offset = builder.CreateAdd(builder.CreateMul(builder.CreateSExtOrTrunc(index, type), number(factor)), offset);
  return offset;
}

bool isSurelyInside(const Value& offset, const abi::CheckSite& site, const DataLayout& layout) {
  const KnownBits known = computeKnownBits(&offset, layout);
  return site.bytes != 0 && site.extent() <= site.variableBytes &&
         known.getMaxValue().ule(site.variableBytes - site.extent()) &&
         known.countMinTrailingZeros() >= Log2_32(site.alignment);
}

/// The number of offsets at which the access fits.
Value* roomIn(IRBuilderBase& builder, Type* type, const abi::CheckSite& site) {
  Value* bytes = ConstantInt::get(type, site.variableBytes);
  if (site.variableBytes == 0) bytes = createPrimitive(builder, Primitive::DynamicSharedBytes, type, {});
  return builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, bytes, ConstantInt::get(type, site.extent() - 1));
}

/// As a number, or null if it is none.
Value* storedBits(IRBuilderBase& builder, Value* stored) {
  if (stored == nullptr) return nullptr;
  Type* type = stored->getType();
  if (type->isPointerTy()) return builder.CreatePtrToInt(stored, builder.getInt64Ty());
  if (!type->isIntegerTy() && !type->isFloatingPointTy()) return nullptr;
  Value* bits = builder.CreateBitCast(stored, builder.getIntNTy(type->getScalarSizeInBits()));
  return type->getScalarSizeInBits() > 64 ? builder.CreateTrunc(bits, builder.getInt64Ty()) : bits;
}

void checkAccess(const Access& access, CheckTool tool, CheckWriter& writer) {
  Value* object = objectBehind(*access.pointer);
  const auto* variable = dyn_cast_or_null<GlobalVariable>(object);
  const unsigned space = access.pointer->getType()->getPointerAddressSpace();
  if (variable != nullptr && belongsToToolkit(*variable)) return;
  if (object != nullptr && isParameterBuffer(*object)) return;
  const bool isUnshared =
      isa_and_present<AllocaInst>(object) || space == kConstantSpace || (variable != nullptr && variable->isConstant());
  if (tool != CheckTool::Memcheck && isUnshared) return;

  IRBuilder<> builder(access.instruction);
  Check check{.site = access.site, .operand = access.length};
  if (variable != nullptr && !variable->getName().starts_with("__vernier_")) check.variable = variable->getName();
  if (tool == CheckTool::Memcheck && object != nullptr && describeVariable(*object, check.site)) {
    check.value = offsetInto(builder, *object, access);
    if (isSurelyInside(*check.value, check.site, access.instruction->getDataLayout())) return;
    if (access.length == nullptr) {
      check.test = QuickTest::Room;
      check.room = roomIn(builder, check.value->getType(), check.site);
    }
    return writer.add(*access.instruction, *access.instruction, check);
  }

  check.site.space = space == kSharedSpace ? CheckSpace::Shared : CheckSpace::Generic;
  check.value = access.pointer;
  if (access.shift != 0) {
    Type* index = access.instruction->getDataLayout().getIndexType(access.pointer->getType());
    check.value = builder.CreatePtrAdd(access.pointer, ConstantInt::getSigned(index, access.shift));
  }
  if (tool == CheckTool::Memcheck && access.length == nullptr) check.test = QuickTest::KnownRange;
  if (tool == CheckTool::Racecheck && !access.site.isStrong) {
    Value* bits = storedBits(builder, access.stored);
    if (const auto* constant = dyn_cast_or_null<ConstantInt>(bits)) {
      check.site.constant = hash_value(constant->getZExtValue()) | 1;
    }
    check.site.tellsValue = bits != nullptr && isa<StoreInst>(access.instruction);
    if (check.site.tellsValue) check.operand = bits;
  }
  writer.add(*access.instruction, *access.instruction, check);
}

/// As for abi::CheckSite::writtenParameters.
uint64_t findWrittenParameters(Function& function, ArrayRef<Access> accesses) {
  const auto* parameters = find_if(function.args(), isParameterBuffer);
  if (parameters == function.arg_end() ||
      any_of(allOf<CallBase>(function), [](CallBase* call) { return entersUserCode(*call); }))
    return abi::kAnyParameter;
  uint64_t written = 0;
  for (const Access& access : accesses) {
    if (access.site.event == CheckEvent::Read) continue;
    const Origin origin = originOf(*access.pointer, parameters);
    if (origin.kind == Origin::Kind::Unknown && origin.space != kSharedSpace) return abi::kAnyParameter;
    if (origin.kind != Origin::Kind::Parameter) continue;
    const uint32_t word = origin.parameter / sizeof(uint64_t);
    if (origin.parameter % sizeof(uint64_t) != 0 || word >= 64) return abi::kAnyParameter;
    written |= uint64_t{1} << word;
  }
  return written;
}

void checkHeapCall(CallInst& call, CheckWriter& writer) {
  const StringRef callee = call.getCalledOperand()->getName();
  if (callee == kFree) writer.add(call, call, {{.event = CheckEvent::Free}, call.getArgOperand(0)});
  if (callee == kMalloc) {
    call.setTailCall(false);
    writer.add(call, *call.getNextNode(), {{.event = CheckEvent::Allocate}, &call, call.getArgOperand(0)});
  }
}

}  // namespace

void checkAccesses(Function& function, CheckTool tool, CheckWriter& writer) {
  std::vector<Access> accesses = findAccesses(function, tool == CheckTool::Initcheck);
  const uint64_t written = findWrittenParameters(function, accesses);
  for (Access& access : accesses) {
    access.site.writtenParameters = written;
    checkAccess(access, tool, writer);
  }
  if (tool == CheckTool::Racecheck) return;
  for (CallInst* call : allOf<CallInst>(function)) checkHeapCall(*call, writer);
}

}  // namespace vernier::compiler
