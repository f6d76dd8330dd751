// Control flow, barriers, warp operations and special registers.

#include <llvm/ADT/StringSwitch.h>

#include "common/abi/kernel_abi.h"
#include "compiler/lower/counted_barriers.h"
#include "compiler/ptx/translate/inline_assembly.h"
#include "compiler/ptx/translate/instructions.h"

namespace vernier::compiler::ptx {
namespace {

Value* word(Emitter& e, const Twine& name, ArrayRef<Value*> arguments = {}) {
  return e.call("__vernier_" + name, e.getInt32Ty(), arguments);
}

/// From the last operand, or for the forms from before sm_70, the lanes that are there.
Value* memberMask(Emitter& e, size_t index) { return e.has("sync") ? e.read(index, kWord) : word(e, "active_mask"); }

void branch(Emitter& e) {
  e.has("uni");
  e.CreateBr(e.label(e.operand(0)));
  e.startUnreachableBlock();
}

/// PTX leaves an index outside the table undefined. Here it takes the last entry.
void branchByIndex(Emitter& e) {
  e.ignore({"idx", "uni"});
  const Symbol* table = e.find(e.operand(1).name);
  if (table == nullptr || table->kind != Symbol::Kind::BranchTargets)
    return e.rejectAt(e.operand(1).where, "it needs the label of a .branchtargets list");
  const std::vector<Operand>& targets = table->targets->operands;
  SwitchInst* jump = e.CreateSwitch(e.read(0, kWord), e.label(targets.back()), targets.size());
  for (const auto& [index, target] : enumerate(drop_end(targets))) jump->addCase(e.getInt32(index), e.label(target));
  e.startUnreachableBlock();
}

void trap(Emitter& e) {
  auto* last = e.GetInsertBlock()->empty() ? nullptr : dyn_cast<CallInst>(&e.GetInsertBlock()->back());
  if (last != nullptr && last->getCalledOperand()->getName() == kExitMarker) {
    last->removeFnAttr(Attribute::NoReturn);
    last->addFnAttr(Attribute::get(e.getContext(), kExitBeforeTrap));
  }
  e.call("__vernier_trap", e.getVoidTy(), {});
  e.endPath();
}

/// What the marker becomes depends on whether it is inlined into the kernel.
void exitThread(Emitter& e) {
  if (e.inModule() && isKernel(*e.GetInsertBlock()->getParent())) {
    e.CreateBr(e.around.returnBlock);
    return e.startUnreachableBlock();
  }
  auto* marker = cast<CallInst>(e.call(kExitMarker, e.getVoidTy(), {}));
  if (e.inModule()) marker->setDoesNotReturn();
}

void sleep(Emitter& e) { e.call("__vernier_sleep", e.getVoidTy(), e.read(0, kWord)); }

Value* readBarrierNumber(Emitter& e, size_t index) {
  const Operand& number = e.operand(index);
  if (number.isNumber() && number.bits >= kBarriersPerBlock)
    e.rejectAt(number.where, "a block's barriers have the numbers 0 to {}", kBarriersPerBlock - 1);
  return e.read(number, kWord);
}

Value* readThreadCount(Emitter& e, size_t index) {
  const Operand& count = e.operand(index);
  if (count.isNumber() && count.bits % abi::kWarpSize != 0)
    e.rejectAt(count.where, "a barrier's count of threads must be a multiple of {}", abi::kWarpSize);
  if (count.isNumber() && count.bits == 0 && e.has("arrive"))
    e.rejectAt(count.where, "an arrival needs a count of threads that is not 0");
  return e.read(count, kWord);
}

/// Becomes the intrinsic of the same meaning, such as llvm.nvvm.barrier.cta.red.popc.count.
void barrier(Emitter& e) {
  e.ignore({"cta"});
  const bool isAligned = e.has("aligned") || e.opcode() == "bar";
  if (e.has("warp") && e.has("sync")) {
    e.call("__vernier_nvvm_bar_warp_sync", e.getVoidTy(), e.read(0, kWord));
    return;
  }
  constexpr std::array<StringRef, 3> kOperations{"sync", "arrive", "red"};
  constexpr std::array<StringRef, 3> kReductions{"popc", "and", "or"};
  const int operation = e.choice(kOperations);
  if (operation < 0) return e.reject("it needs .sync, .arrive or .red");
  const bool reduces = e.has("red");
  const bool hasCount = e.has("arrive") || e.operandCount() > (reduces ? 3 : 1);
  const size_t first = reduces ? 1 : 0;
  SmallVector<Value*> arguments{readBarrierNumber(e, first)};
  if (hasCount) arguments.push_back(readThreadCount(e, first + 1));
  const std::string name = "llvm.nvvm.barrier.cta." + kOperations[operation].str();
  const std::string ending = std::string(isAligned ? ".aligned" : "") + (hasCount ? ".count" : ".all");
  if (!reduces) return static_cast<void>(e.call(name + ending, e.getVoidTy(), arguments));

  const int reduction = e.choice(kReductions);
  if (reduction < 0) return e.reject("it needs .popc, .and or .or");
  arguments.push_back(e.read(first + arguments.size(), kPredicate));
  e.writeResult(
      e.call(name + "." + kReductions[reduction] + ending, reduction == 0 ? e.getInt32Ty() : e.getInt1Ty(), arguments),
      kWord);
}

void phasedBarrier(Emitter& e) {
  e.ignore({"release", "acquire", "relaxed", "cta", "noComplete"});
  const unsigned space = e.choice({"shared", "shared::cta"}) >= 0 ? kSharedSpace : kGenericSpace;
  const auto object = [&](size_t index) {
    return e.CreateAddrSpaceCast(e.address(index, space), e.getPtrTy(kSharedSpace));
  };
  if (e.has("init")) {
    e.call("__vernier_mbarrier_init", e.getVoidTy(), {object(0), e.read(1, kWord)});
  } else if (e.has("inval")) {
    object(0);
  } else if (e.has("pending_count")) {
    e.writeResult(word(e, "mbarrier_pending", e.read(1, kLong)), kWord);
  } else if (const int drops = e.choice({"arrive", "arrive_drop"}); drops >= 0) {
    Value* count = e.operandCount() > 2 ? e.read(2, kWord) : e.getInt32(1);
    e.writeResult(
        e.call("__vernier_mbarrier_arrive", e.getInt64Ty(), {object(1), count, drops == 1 ? count : e.getInt32(0)}),
        kLong);
  } else if (e.choice({"test_wait", "try_wait"}) >= 0) {
    const bool byParity = e.has("parity");
    // It may give up before the time that this allows.
    if (e.has("try_wait") && e.operandCount() > 3) e.read(3, kWord);
    e.writeResult(
        word(e, byParity ? "mbarrier_test_parity" : "mbarrier_test", {object(1), e.read(2, byParity ? kWord : kLong)}),
        kWord);
  } else {
    e.reject("it needs an operation that is supported");
  }
}

void shuffle(Emitter& e) {
  constexpr std::array<StringRef, 4> kModes{"idx", "up", "down", "bfly"};
  const int mode = e.choice(kModes);
  if (mode < 0) return e.reject("it needs .idx, .up, .down or .bfly");
  Value* mask = memberMask(e, 4);
  Value* lane = e.read(2, kWord);
  Value* packed = e.read(3, kWord);
  e.writeResultPair(word(e, "nvvm_shfl_sync_" + kModes[mode] + "_i32", {mask, e.read(1, kWord), lane, packed}), kWord,
                    word(e, "shuffle_is_in_range", {e.getInt32(mode), lane, packed}));
}

void vote(Emitter& e) {
  constexpr std::array<StringRef, 4> kModes{"ballot", "any", "all", "uni"};
  const int mode = e.choice(kModes);
  if (mode < 0) return e.reject("it needs .ballot, .any, .all or .uni");
  e.writeResult(e.call("__vernier_nvvm_vote_" + kModes[mode] + "_sync", mode == 0 ? e.getInt32Ty() : e.getInt1Ty(),
                       {memberMask(e, 2), e.read(1, kPredicate)}),
                kWord);
}

void match(Emitter& e) {
  const DataType type = e.integerType();
  Value* mask = memberMask(e, 2);
  Value* same = mask;
  for (unsigned shift = 0; shift < type.bits; shift += 32) {
    Value* part = e.CreateZExtOrTrunc(e.CreateLShr(e.read(1, type), shift), e.getInt32Ty());
    same = e.CreateAnd(same, word(e, "nvvm_match_any_sync_i32", {mask, part}));
  }
  if (e.choice({"any", "all"}) != 1) return e.writeResult(same, kWord);
  Value* agree = e.CreateICmpEQ(same, word(e, "ballot", {mask, e.getInt32(1)}));
  e.writeResultPair(e.CreateSelect(agree, same, e.getInt32(0)), kWord, agree);
}

void reduce(Emitter& e) {
  constexpr std::array<StringRef, 6> kOperations{"min", "max", "add", "and", "or", "xor"};
  const int operation = e.choice(kOperations);
  if (operation < 0) return e.reject("it needs an operation");
  const char* prefix = operation < 2 && !e.integerType().isSigned() ? "nvvm_redux_sync_u" : "nvvm_redux_sync_";
  e.writeResult(word(e, prefix + kOperations[operation], {e.read(1, kWord), memberMask(e, 2)}), kWord);
}

void activeMask(Emitter& e) { e.writeResult(word(e, "active_mask"), kWord); }

/// The lowest lane of the mask is the leader.
void elect(Emitter& e) {
  Value* leader =
      e.CreateBinaryIntrinsic(Intrinsic::cttz, word(e, "ballot", {memberMask(e, 1), e.getInt32(1)}), e.getFalse());
  if (e.operand(0).kind != Operand::Kind::Pair) return e.reject("it needs a result such as _|p");
  e.writeResultPair(leader, kWord, e.CreateICmpEQ(leader, word(e, "lane_index")));
}

/// A grid starts only when those before it in its stream have ended, so it has nothing to wait for or to allow.
void controlDependentGrids(Emitter& e) {
  if (e.choice({"wait", "launch_dependents"}) < 0) e.reject("it needs .wait or .launch_dependents");
}

/// Warps have no pool of registers to share.
void setRegisterLimit(Emitter& e) {
  e.ignore({"inc", "dec", "sync", "aligned"});
  e.read(0, kWord);
}

Value* laneMask(Emitter& e, StringRef relation) {
  Value* own = e.CreateShl(e.getInt32(1), word(e, "lane_index"));
  Value* below = e.CreateSub(own, e.getInt32(1));
  if (relation == "eq") return own;
  if (relation == "lt" || relation == "ge") return relation == "lt" ? below : e.CreateNot(below);
  if (relation != "le" && relation != "gt") return nullptr;
  return relation == "le" ? e.CreateOr(own, below) : e.CreateNot(e.CreateOr(own, below));
}

bool isNumbered(StringRef name, StringRef stem, unsigned count) {
  unsigned number = 0;
  return name.consume_front(stem) && !name.getAsInteger(10, number) && number < count;
}

/// Those of the driver and of the profiler. NVIDIA's cooperative groups find their grid's barrier through two of them.
Value* environmentRegister(Emitter& e, StringRef name) {
  if (name == "%envreg1" || name == "%envreg2")
    return e.CreateLShr(e.call("__vernier_grid_workspace", e.getInt64Ty(), {}), name == "%envreg1" ? 32 : 0);
  if (isNumbered(name, "%envreg", 32)) return e.getInt32(0);
  name.consume_back("_64");
  return isNumbered(name, "%pm", 8) ? e.getInt64(0) : nullptr;
}

Value* gridId(Emitter& e) {
  const auto half = [&](unsigned index) { return e.CreateZExt(word(e, "grid_id", e.getInt32(index)), e.getInt64Ty()); };
  return e.CreateOr(e.CreateShl(half(1), 32), half(0));
}

/// NVIDIA's cooperative groups keep their tiles of several warps here. Only a kernel that asks for it pays for it.
Value* reservedSharedMemory(Emitter& e) {
  constexpr StringRef kName = "__vernier_reserved_shared";
  constexpr uint64_t kBytes = 288;
  Module& module = *e.GetInsertBlock()->getModule();
  GlobalVariable* memory = module.getNamedGlobal(kName);
  if (memory == nullptr) {
    Type* type = ArrayType::get(e.getInt8Ty(), kBytes);
    const auto linkage = e.inModule() ? GlobalValue::WeakAnyLinkage : GlobalValue::InternalLinkage;
    memory = new GlobalVariable(module, type, false, linkage, UndefValue::get(type), kName, nullptr,
                                GlobalValue::NotThreadLocal, kSharedSpace);
    memory->setAlignment(Align(16));
  }
  return e.CreatePtrToInt(memory, e.getInt64Ty());
}

}  // namespace

Value* readSpecialRegister(Emitter& e, const Operand& named) {
  StringRef name = named.name;
  const StringRef index = StringSwitch<StringRef>(name)
                              .Case("%tid", "thread_index")
                              .Case("%ntid", "block_size")
                              .Case("%ctaid", "block_index")
                              .Case("%nctaid", "grid_size")
                              .Default("");
  if (!index.empty() && is_contained({"x", "y", "z"}, StringRef(named.selector)))
    return word(e, index, e.getInt32(named.selector[0] - 'x'));
  if (name.consume_front("%lanemask_")) return laneMask(e, name);
  if (name == "%laneid") return word(e, "lane_index");
  if (name == "%warpid" || name == "%smid" || name == "%nsmid")
    return word(e, "nvvm_read_ptx_sreg_" + name.drop_front());
  if (name == "%nwarpid") return e.getInt32(32);
  if (name == "%reserved_smem_offset_1") return reservedSharedMemory(e);
  if (name == "%gridid") return gridId(e);
  if (name == "%dynamic_smem_size") return word(e, "dynamic_shared_bytes");
  if (name == "%globaltimer" || name == "%globaltimer_lo" || name == "%globaltimer_hi")
    return e.CreateLShr(e.call("__vernier_nanoseconds", e.getInt64Ty(), {}), name.ends_with("hi") ? 32 : 0);
  if (name != "%clock" && name != "%clock64" && name != "%clock_hi") return environmentRegister(e, name);
  return e.CreateLShr(e.call("__vernier_clock", e.getInt64Ty(), {}), name == "%clock_hi" ? 32 : 0);
}

Handler threadHandler(StringRef opcode) {
  return StringSwitch<Handler>(opcode)
      .Case("bra", branch)
      .Case("brx", branchByIndex)
      .Cases({"trap", "brkpt"}, trap)
      .Case("exit", exitThread)
      .Case("nanosleep", sleep)
      .Cases({"bar", "barrier"}, barrier)
      .Case("mbarrier", phasedBarrier)
      .Case("shfl", shuffle)
      .Case("vote", vote)
      .Case("match", match)
      .Case("redux", reduce)
      .Case("activemask", activeMask)
      .Case("elect", elect)
      .Case("griddepcontrol", controlDependentGrids)
      .Case("setmaxnreg", setRegisterLimit)
      .Default(nullptr);
}

}  // namespace vernier::compiler::ptx
