#include "compiler/host/callees/references.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include <map>
#include <set>

#include "compiler/host/kernel/callee_kinds.h"

namespace vernier::compiler {
namespace {

constexpr int64_t kMostBytes = 256;
/// More would not stay in registers, and every call would copy them.
constexpr size_t kMostPieces = 32;

/// Some bytes of a variable.
struct Piece {
  int64_t start;
  int64_t end;
  Type* type;
  bool isWritten;
};

/// A pointer, as a variable or a parameter and a constant distance from it.
struct Place {
  explicit Place(Value& pointer)
      : root(GetPointerBaseWithConstantOffset(&pointer, offset,
                                              cast<Instruction>(pointer.user_back())->getDataLayout())) {}

  int64_t offset = 0;
  Value* root;
};

/// What a function and its callees do through one pointer.
struct Reference {
  /// Says whether that was news.
  bool add(const Piece& access) {
    const auto [known, isNew] = accesses.try_emplace({access.start, access.end}, access);
    extent = std::max(extent, access.end);
    isWritten = isWritten || access.isWritten;
    return isNew || (access.isWritten && !std::exchange(known->second.isWritten, true));
  }

  /// The bytes that are used, cut wherever an access starts or ends.
  SmallVector<Piece> pieces() const {
    std::set<int64_t> cuts;
    for (const auto& [start, end] : make_first_range(accesses)) cuts.insert({start, end});
    SmallVector<Piece> found;
    for (auto cut = cuts.begin(); cut != cuts.end() && std::next(cut) != cuts.end(); ++cut) {
      Piece piece{*cut, *std::next(cut), nullptr, false};
      for (const Piece& access : make_second_range(accesses)) {
        if (access.start > piece.start || access.end < piece.end) continue;
        piece.isWritten = piece.isWritten || access.isWritten;
        if (access.start == piece.start && access.end == piece.end) piece.type = access.type;
        if (piece.type == nullptr)
          piece.type = IntegerType::get(access.type->getContext(), 8 * (piece.end - piece.start));
      }
      if (piece.type != nullptr) found.push_back(piece);
    }
    return found;
  }

  std::map<std::pair<int64_t, int64_t>, Piece> accesses;
  int64_t extent = 0;
  bool isWritten = false;
};

/// Calls `visit` with each use of the pointer or of an address that is computed from it, until that says false.
bool allUses(Value& pointer, function_ref<bool(Use&)> visit) {
  return all_of(pointer.uses(), [&](Use& use) {
    return isa<GetElementPtrInst>(use.getUser()) ? allUses(*use.getUser(), visit) : visit(use);
  });
}

bool isAddressOfAccess(const Use& use) {
  const auto* user = cast<Instruction>(use.getUser());
  const bool isAddress =
      isa<LoadInst>(user) || (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex());
  return isAddress && !user->isVolatile() && !user->isAtomic();
}

/// Starts from all pointer parameters, and drops those that break a rule until none does.
class References {
 public:
  explicit References(const Functions& callees) {
    for (Function* callee : callees) {
      for (Argument& parameter : callee->args()) {
        if (parameter.getType()->isPointerTy() && parameter.getArgNo() != 0) all_[&parameter];
      }
    }
    while (std::exchange(changed_, false)) {
      for (Argument* parameter : SmallVector<Argument*>(make_first_range(all_))) {
        if (collectAccesses(*parameter) && all_of(parameter->getParent()->users(), [&](User* call) {
              return isPassedAlone(*cast<CallInst>(call), *parameter);
            }))
          continue;
        all_.erase(parameter);
        changed_ = true;
      }
    }
  }

  /// Null for a value that is no such parameter.
  const Reference* find(Value* value) const {
    const auto* found = all_.find(dyn_cast_or_null<Argument>(value));
    return found != all_.end() ? &found->second : nullptr;
  }

 private:
  /// The parameter that a use is the argument for.
  const Reference* receiverOf(const Use& use) const {
    const Function* callee = calleeOf(*cast<Instruction>(use.getUser()));
    return callee != nullptr ? find(callee->getArg(use.getOperandNo())) : nullptr;
  }

  bool collectAccesses(Argument& parameter) {
    SmallVector<Piece> accesses;
    const bool areKnown = allUses(parameter, [&](Use& use) {
      const Place place(*use);
      if (auto* access = cast<Instruction>(use.getUser()); isAddressOfAccess(use)) {
        Type* type = getLoadStoreType(access);
        const auto bytes = static_cast<int64_t>(access->getDataLayout().getTypeStoreSize(type));
        // As bytes, a flag or a struct with padding loses nothing on the way.
        if (type->isAggregateType() || type->isIntegerTy(1)) type = IntegerType::get(type->getContext(), 8 * bytes);
        accesses.push_back({place.offset, place.offset + bytes, type, isa<StoreInst>(access)});
      } else if (const Reference* receiver = receiverOf(use)) {
        for (const Piece& each : make_second_range(receiver->accesses))
          accesses.push_back({place.offset + each.start, place.offset + each.end, each.type, each.isWritten});
      } else {
        return false;
      }
      return place.root == &parameter && place.offset >= 0;
    });
    if (!areKnown) return false;
    Reference& reference = all_[&parameter];
    for (const Piece& access : accesses) changed_ = reference.add(access) || changed_;
    return reference.extent <= kMostBytes && reference.pieces().size() <= kMostPieces;
  }

  /// Whether a callee can reach a variable only through the references that it is passed.
  bool staysPrivate(AllocaInst& variable) const {
    return allUses(variable, [&](const Use& use) {
      return isAddressOfAccess(use) || isa<LifetimeIntrinsic, MemIntrinsic>(use.getUser()) ||
             receiverOf(use) != nullptr;
    });
  }

  bool isPassedAlone(CallInst& call, Argument& parameter) const {
    const Use& passed = call.getArgOperandUse(parameter.getArgNo());
    if (isa<Constant>(passed)) return false;
    const Place place(*passed);
    const Reference& reference = *find(&parameter);
    if (auto* variable = dyn_cast<AllocaInst>(place.root)) {
      const std::optional<TypeSize> bytes = variable->getAllocationSize(call.getDataLayout());
      if (!bytes || place.offset < 0 || std::cmp_greater(place.offset + reference.extent, bytes->getFixedValue()) ||
          !staysPrivate(*variable))
        return false;
    } else if (find(place.root) == nullptr) {
      return false;
    }
    return none_of(call.args(), [&](const Use& use) {
      const Reference* other = receiverOf(use);
      if (&use == &passed || other == nullptr || isa<Constant>(use)) return false;
      const Place otherPlace(*use);
      return otherPlace.root == place.root && (reference.isWritten || other->isWritten) &&
             place.offset < otherPlace.offset + other->extent && otherPlace.offset < place.offset + reference.extent;
    });
  }

  MapVector<Argument*, Reference> all_;
  bool changed_ = true;
};

/// Gives one function its new signature. Its result is followed by the pieces that it writes.
class Rewriter {
 public:
  Rewriter(Function& old, const References& references) : old_(old), builder_(old.getContext()) {
    for (Argument& parameter : old.args()) {
      if (const Reference* reference = references.find(&parameter)) pieces_[parameter.getArgNo()] = reference->pieces();
    }
  }

  Function& rewrite() {
    if (pieces_.empty()) return old_;
    Function& function = declare();
    function.splice(function.end(), &old_);
    takeParameters(function);
    for (User* call : make_early_inc_range(old_.users())) redirect(*cast<CallInst>(call), function);
    old_.eraseFromParent();
    return function;
  }

 private:
  bool hasResult() const { return !old_.getReturnType()->isVoidTy(); }
  Value* addressOf(Value* base, const Piece& piece) {
    return builder_.CreatePtrAdd(base, builder_.getInt64(piece.start));
  }
  Value* read(Value* base, const Piece& piece) {
    return builder_.CreateAlignedLoad(piece.type, addressOf(base, piece), Align());
  }
  void write(Value* value, Value* base, const Piece& piece) {
    builder_.CreateAlignedStore(value, addressOf(base, piece), Align());
  }

  Function& declare() {
    SmallVector<Type*> parameters;
    SmallVector<Type*> results(hasResult() ? 1 : 0, old_.getReturnType());
    for (const Argument& parameter : old_.args()) {
      if (!pieces_.contains(parameter.getArgNo())) parameters.push_back(parameter.getType());
      for (const Piece& piece : pieces_.lookup(parameter.getArgNo())) {
        parameters.push_back(piece.type);
        if (!piece.isWritten) continue;
        results.push_back(piece.type);
        written_.emplace_back(parameter.getArgNo(), piece);
      }
    }
    Type* result = written_.empty() ? old_.getReturnType() : StructType::get(old_.getContext(), results);
    Function& function = *Function::Create(FunctionType::get(result, parameters, false), GlobalValue::InternalLinkage,
                                           "", old_.getParent());
    function.takeName(&old_);
    function.addFnAttrs(AttrBuilder(old_.getContext(), old_.getAttributes().getFnAttrs()));
    return function;
  }

  void takeParameters(Function& function) {
    builder_.SetInsertPoint(function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Argument* next = function.arg_begin();
    SmallVector<Value*> replacements;
    for (Argument& parameter : old_.args()) {
      Value* replacement = next;
      if (pieces_.contains(parameter.getArgNo())) {
        replacement = createVariable(function, ArrayType::get(builder_.getInt64Ty(), kMostBytes / 8));
        for (const Piece& piece : pieces_[parameter.getArgNo()]) write(next++, replacement, piece);
      } else {
        ++next;
      }
      parameter.replaceAllUsesWith(replacements.emplace_back(replacement));
    }
    if (written_.empty()) return;
    for (ReturnInst* exit : allOf<ReturnInst>(function)) {
      builder_.SetInsertPoint(exit);
      SmallVector<Value*> results(exit->operand_values());
      for (const auto& [parameter, piece] : written_) results.push_back(read(replacements[parameter], piece));
      builder_.CreateAggregateRet(results.data(), results.size());
      exit->eraseFromParent();
    }
  }

  void redirect(CallInst& call, Function& function) {
    builder_.SetInsertPoint(&call);
    SmallVector<Value*> arguments;
    for (const Use& argument : call.args()) {
      if (!pieces_.contains(argument.getOperandNo())) arguments.push_back(argument);
      for (const Piece& piece : pieces_.lookup(argument.getOperandNo())) arguments.push_back(read(argument, piece));
    }
    Value* results = builder_.CreateCall(&function, arguments);
    unsigned member = hasResult() ? 1 : 0;
    for (const auto& [parameter, piece] : written_)
      write(builder_.CreateExtractValue(results, member++), call.getArgOperand(parameter), piece);
    replaceAndErase(call, hasResult() && !written_.empty() ? builder_.CreateExtractValue(results, 0) : results);
  }

  Function& old_;
  IRBuilder<> builder_;
  /// By the number of the parameter.
  DenseMap<unsigned, SmallVector<Piece>> pieces_;
  SmallVector<std::pair<unsigned, Piece>> written_;
};

}  // namespace

bool passReferencesAsValues(Functions& callees) {
  const References references(callees);
  std::vector<std::unique_ptr<Rewriter>> rewriters;
  for (Function* callee : callees) rewriters.push_back(std::make_unique<Rewriter>(*callee, references));
  const bool changes = any_of(callees, [&](Function* callee) {
    return any_of(callee->args(), [&](Argument& parameter) { return references.find(&parameter) != nullptr; });
  });
  callees.clear();
  for (const std::unique_ptr<Rewriter>& rewriter : rewriters) callees.insert(&rewriter->rewrite());
  return changes;
}

}  // namespace vernier::compiler
