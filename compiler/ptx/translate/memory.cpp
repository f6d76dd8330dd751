// Loads, stores, atomics and fences. An address in any state space but the shared one is its generic address.

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/lower/nvvm.h"
#include "compiler/ptx/translate/instructions.h"

namespace vernier::compiler::ptx {
namespace {

bool inShared(Emitter& e) { return e.choice({"shared", "shared::cta"}) >= 0; }

unsigned stateSpace(Emitter& e) {
  // Inline assembly is often given a generic address whatever it says.
  if (e.choice({"global", "const", "local", "param", "param::entry", "param::func"}) == 0 && e.inModule())
    return kGlobalSpace;
  return inShared(e) ? kSharedSpace : kGenericSpace;
}

/// A cache policy comes as a last operand.
void ignoreCacheHints(Emitter& e) {
  if (e.has("L2::cache_hint") && e.operandCount() > 0) e.operand(e.operandCount() - 1);
  e.ignore({"L1::", "L2::"});
}

SyncScope::ID scopeOf(Emitter& e) {
  constexpr const char* kScopes[] = {kDeviceScope, kDeviceScope, kBlockScope, kBlockScope, ""};
  return e.getContext().getOrInsertSyncScopeID(kScopes[std::max(0, e.choice({"gpu", "gl", "cta", "cluster", "sys"}))]);
}

AtomicOrdering orderingOf(Emitter& e, AtomicOrdering otherwise) {
  constexpr AtomicOrdering kOrderings[] = {AtomicOrdering::Monotonic, AtomicOrdering::Acquire, AtomicOrdering::Release,
                                           AtomicOrdering::AcquireRelease, AtomicOrdering::SequentiallyConsistent};
  const int index = e.choice({"relaxed", "acquire", "release", "acq_rel", "sc"});
  return index < 0 ? otherwise : kOrderings[index];
}

/// What a load and a store have in common.
struct Access {
  explicit Access(Emitter& e) : type(e.type()), space(stateSpace(e)), scope(scopeOf(e)) {
    ignoreCacheHints(e);
    lanes = e.has("v8") ? 8 : e.vectorLanes();
    // What goes past the first cache is seen by other blocks, and programs pass messages that way.
    const bool isCoherent = e.choice({"cg", "cv", "wt"}) >= 0 && !e.has("nc");
    ordering = orderingOf(e, isCoherent ? AtomicOrdering::Monotonic : AtomicOrdering::NotAtomic);
    isVolatile = e.choice({"volatile", "mmio"}) >= 0 || (e.accessesAreVolatile && !e.has("nc") && e.opcode() != "st");
    e.choice({"ca", "cs", "lu", "wb", "weak"});
    e.has("nc");
    if (bits() > 64 && ordering == AtomicOrdering::Monotonic) {
      ordering = AtomicOrdering::NotAtomic;
      isVolatile = true;
    }
    if (type.bits < 8 || (bits() > 64 && ordering != AtomicOrdering::NotAtomic))
      e.reject("it cannot access {} bits", bits());
  }

  unsigned bits() const { return lanes * type.bits; }
  /// Other threads must see all of it or none.
  bool isOnePiece() const { return isVolatile || ordering != AtomicOrdering::NotAtomic; }
  Align alignment() const { return Align(divideCeil(bits(), 8)); }

  Type* pieceType(Emitter& e) const {
    if (bits() <= 64) return e.getIntNTy(bits());
    return FixedVectorType::get(e.getInt32Ty(), bits() / 32);
  }

  DataType type;
  unsigned space;
  SyncScope::ID scope;
  unsigned lanes = 1;
  AtomicOrdering ordering = AtomicOrdering::NotAtomic;
  bool isVolatile = false;
};

void load(Emitter& e) {
  const Access access(e);
  Value* address = e.address(1, access.space);
  const SmallVector<Operand, 4> destinations = e.lanesOf(e.operand(0), access.lanes);
  Value* whole = nullptr;
  if (access.isOnePiece()) {
    LoadInst* piece = e.CreateAlignedLoad(access.pieceType(e), address, access.alignment(), access.isVolatile);
    if (access.ordering != AtomicOrdering::NotAtomic) piece->setAtomic(access.ordering, access.scope);
    whole = e.CreateBitCast(piece, e.getIntNTy(access.bits()));
  }
  for (unsigned lane = 0; lane < access.lanes; ++lane) {
    const unsigned offset = lane * access.type.bits / 8;
    Value* value = whole != nullptr
                       ? e.CreateTrunc(e.CreateLShr(whole, 8 * offset), e.getIntNTy(access.type.bits))
                       : e.CreateAlignedLoad(e.irType(access.type), e.CreatePtrAdd(address, e.getInt32(offset)),
                                             commonAlignment(access.alignment(), offset));
    e.write(destinations[lane], value, access.type);
  }
}

void store(Emitter& e) {
  const Access access(e);
  Value* address = e.address(0, access.space);
  const SmallVector<Operand, 4> sources = e.lanesOf(e.operand(1), access.lanes);
  Value* whole = e.getIntN(access.bits(), 0);
  for (unsigned lane = 0; lane < access.lanes; ++lane) {
    const unsigned offset = lane * access.type.bits / 8;
    Value* value = e.read(sources[lane], access.type);
    if (access.isOnePiece()) {
      Value* bits = e.CreateZExt(e.CreateBitCast(value, e.getIntNTy(access.type.bits)), whole->getType());
      whole = e.CreateOr(whole, e.CreateShl(bits, 8 * offset));
    } else {
      e.CreateAlignedStore(value, e.CreatePtrAdd(address, e.getInt32(offset)),
                           commonAlignment(access.alignment(), offset));
    }
  }
  if (!access.isOnePiece()) return;
  StoreInst* piece =
      e.CreateAlignedStore(e.CreateBitCast(whole, access.pieceType(e)), address, access.alignment(), access.isVolatile);
  if (access.ordering != AtomicOrdering::NotAtomic) piece->setAtomic(access.ordering, access.scope);
}

AtomicRMWInst::BinOp updateOf(Emitter& e, DataType type) {
  using R = AtomicRMWInst;
  constexpr R::BinOp kUpdates[] = {R::Add, R::Xchg, R::And, R::Or, R::Xor, R::UIncWrap, R::UDecWrap, R::UMin, R::UMax};
  const int index = e.choice({"add", "exch", "and", "or", "xor", "inc", "dec", "min", "max"});
  if (index < 0 || (type.isReal() && index > 1)) e.reject("it needs an operation that suits its type");
  if (index < 0 || type.isReal()) return index == 0 ? R::FAdd : R::Xchg;
  if (type.isSigned() && index >= 7) return index == 7 ? R::Min : R::Max;
  return kUpdates[index];
}

void atomic(Emitter& e) {
  const DataType type = e.type();
  const size_t first = e.opcode() == "atom" ? 1 : 0;
  Value* address = e.address(first, stateSpace(e));
  Value* value = e.read(first + 1, type);
  const AtomicOrdering ordering = orderingOf(e, AtomicOrdering::Monotonic);
  const SyncScope::ID scope = scopeOf(e);
  ignoreCacheHints(e);
  if (type.bits < 16 || type.bits > 64) return e.reject("it cannot update {} bits", type.bits);
  Value* old = nullptr;
  if (type.isNarrow() && e.has("add") && e.has("noftz")) {
    old =
        e.call(formatted("__vernier_atomic_add_{}", type.kind == DataType::Kind::Half ? "f16" : "bf16"), e.getInt32Ty(),
               {e.CreateAddrSpaceCast(address, e.getPtrTy()), e.CreateZExt(value, e.getInt32Ty()),
                e.getInt32(type.bits / 16)});
    old = e.CreateTrunc(old, e.irType(type));
  } else if (type.isNarrow()) {
    return e.reject("only .add.noftz is supported for half types");
  } else if (!type.isReal() && e.has("cas")) {
    old = e.CreateExtractValue(e.CreateAtomicCmpXchg(address, value, e.read(first + 2, type), {}, ordering,
                                                     AtomicCmpXchgInst::getStrongestFailureOrdering(ordering), scope),
                               0);
  } else {
    old = e.CreateAtomicRMW(updateOf(e, type), address, value, {}, ordering, scope);
  }
  if (first == 1) e.writeResult(old, type);
}

void fence(Emitter& e) {
  e.ignore({"proxy", "alias"});
  // Asynchronous copies are plain loads and stores here.
  if (e.has("proxy") && e.has("async")) stateSpace(e);
  const AtomicOrdering ordering =
      orderingOf(e, e.opcode() == "membar" && !e.has("cta") ? AtomicOrdering::SequentiallyConsistent
                                                            : AtomicOrdering::AcquireRelease);
  if (ordering == AtomicOrdering::Monotonic) return e.reject("a fence cannot be relaxed");
  e.CreateFence(ordering, scopeOf(e));
}

void convertAddress(Emitter& e) {
  const DataType type = e.integerType();
  const bool toSpace = e.has("to");
  const unsigned space = stateSpace(e);
  if (e.inModule() && type.bits != 64) return e.reject("only 64-bit addresses are supported");
  Value* from = e.CreateIntToPtr(e.read(1, type), e.getPtrTy(toSpace ? kGenericSpace : space));
  e.writeResult(
      e.CreatePtrToInt(e.CreateAddrSpaceCast(from, e.getPtrTy(toSpace ? space : kGenericSpace)), e.irType(type)), type);
}

void testSpace(Emitter& e) {
  Value* pointer = e.CreateIntToPtr(e.read(1, kLong), e.getPtrTy());
  const auto isShared = [&] { return e.CreateIsNotNull(e.call("__vernier_is_shared", e.getInt32Ty(), pointer)); };
  const auto isLocal = [&] { return e.CreateIntrinsic(Intrinsic::nvvm_isspacep_local, {pointer}); };
  const auto isConstant = [&] { return e.CreateIntrinsic(Intrinsic::nvvm_isspacep_const, {pointer}); };
  if (inShared(e)) return e.writeResult(isShared(), kPredicate);
  if (e.has("local")) return e.writeResult(isLocal(), kPredicate);
  if (e.has("const")) return e.writeResult(isConstant(), kPredicate);
  if (e.choice({"param", "param::entry"}) >= 0)
    return e.writeResult(e.CreateIsNotNull(e.call("__nv_isGridConstant", e.getInt32Ty(), pointer)), kPredicate);
  if (!e.has("global")) return e.reject("it needs .global, .shared, .local, .const or .param");
  e.writeResult(e.CreateNot(e.CreateOr({isShared(), isLocal(), isConstant()})), kPredicate);
}

/// The fourth operand of cp.async is a count, or a predicate that says to copy nothing.
Value* bytesOfSource(Emitter& e, Value* all) {
  const Symbol* named = e.find(e.operand(3).name);
  const bool isPredicate =
      named != nullptr && !named->lanes.empty() && named->lanes[0]->getAllocatedType()->isIntegerTy(1);
  return isPredicate ? e.CreateSelect(e.read(3, kPredicate), e.getInt32(0), all) : e.read(3, kWord);
}

/// The copy is over at once, so there is never one to wait for.
void copyAsync(Emitter& e) {
  if (!e.has("async")) return e.reject("only cp.async is supported");
  if (e.has("wait_group")) e.operand(0);
  if (e.choice({"commit_group", "wait_all", "wait_group"}) >= 0) return;
  if (e.has("mbarrier") && e.has("arrive")) {
    Value* barrier = e.CreateAddrSpaceCast(e.address(0, stateSpace(e)), e.getPtrTy(kSharedSpace));
    if (e.has("noinc")) e.call("__vernier_mbarrier_arrive", e.getInt64Ty(), {barrier, e.getInt32(1), e.getInt32(0)});
    return;
  }
  e.ignore({"ca", "cg", "shared", "global"});
  ignoreCacheHints(e);
  Value* to = e.address(0, kSharedSpace);
  Value* bytes = e.read(2, kWord);
  const bool isPartial = e.operandCount() > (e.has("L2::cache_hint") ? 4 : 3);
  if (isPartial) e.CreateMemSet(to, e.getInt8(0), bytes, Align(4));
  e.CreateMemCpy(to, Align(4), e.address(1, kGenericSpace), Align(4), isPartial ? bytesOfSource(e, bytes) : bytes);
}

/// Instructions that only steer caches.
void hint(Emitter& e) {
  e.ignore({""});
  if (e.operandCount() > 0) e.operand(e.operandCount() - 1);
  if (e.opcode() == "createpolicy") e.writeResult(e.getInt64(0), kLong);
}

}  // namespace

Handler memoryHandler(StringRef opcode) {
  return StringSwitch<Handler>(opcode)
      .Cases({"ld", "ldu"}, load)
      .Case("st", store)
      .Cases({"atom", "red"}, atomic)
      .Cases({"membar", "fence"}, fence)
      .Case("cvta", convertAddress)
      .Case("isspacep", testSpace)
      .Case("cp", copyAsync)
      .Cases({"prefetch", "prefetchu", "discard", "applypriority", "createpolicy", "pmevent"}, hint)
      .Default(nullptr);
}

}  // namespace vernier::compiler::ptx
