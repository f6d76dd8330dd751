#include "compiler/lower/primitives.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/ConstantRange.h>

#include "common/kernel_abi.h"

namespace vernier::compiler {
namespace {

void describeIndex(Function& function, uint32_t first, uint32_t last) {
  function.setDoesNotAccessMemory();
  function.setSpeculatable();
  function.setWillReturn();
  function.setNoSync();
  function.setNotConvergent();
  function.addRangeRetAttr(ConstantRange(APInt(32, first), APInt(32, last + 1)));
}

}  // namespace

Primitive primitiveOf(const Function& function) {
  StringRef name = function.getName();
  if (!function.isDeclaration() || !name.consume_front("__vernier_")) return Primitive::None;
  return StringSwitch<Primitive>(name)
      .Case("thread_index", Primitive::ThreadIndex)
      .Case("block_index", Primitive::BlockIndex)
      .Case("block_size", Primitive::BlockSize)
      .Case("grid_size", Primitive::GridSize)
      .Case("lane_index", Primitive::LaneIndex)
      .Case("is_cooperative", Primitive::IsCooperative)
      .Case("dynamic_shared_bytes", Primitive::DynamicSharedBytes)
      .Case("is_shared", Primitive::IsShared)
      .Case("barrier", Primitive::Barrier)
      .Case("shuffle", Primitive::Shuffle)
      .Case("ballot", Primitive::Ballot)
      .Case("active_mask", Primitive::ActiveMask)
      .Case("print", Primitive::Print)
      .Case("assertion_failed", Primitive::AssertionFailed)
      .Case("fault", Primitive::Fault)
      .Case("exit", Primitive::Exit)
      .Case("clock", Primitive::Clock)
      .Case("nanoseconds", Primitive::Nanoseconds)
      .Case("sleep", Primitive::Sleep)
      .Cases({"surface_read", "surface_write", "volume_read", "volume_write", "texture_sample", "texture_element",
              "texture_level", "texture_property", "surface_property"},
             Primitive::ImageAccess)
      .Default(Primitive::None);
}

Primitive primitiveOf(const Value& value) {
  const auto* call = dyn_cast<CallBase>(&value);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr ? primitiveOf(*callee) : Primitive::None;
}

unsigned dimensionOf(const CallBase& call) { return cast<ConstantInt>(call.getArgOperand(0))->getZExtValue(); }

void describePrimitives(Module& module) {
  for (Function& function : module) {
    const Primitive primitive = primitiveOf(function);
    if (primitive == Primitive::None) continue;
    function.setDoesNotThrow();
    // Merging two calls would turn a constant argument, such as a dimension, into a variable.
    function.addFnAttr(Attribute::NoMerge);
    for (User* user : function.users()) {
      if (auto* call = dyn_cast<CallBase>(user)) call->removeFnAttr(Attribute::Convergent);
    }
    switch (primitive) {
      case Primitive::ThreadIndex: describeIndex(function, 0, abi::kMaxBlockThreads - 1); break;
      case Primitive::BlockSize: describeIndex(function, 1, abi::kMaxBlockThreads); break;
      case Primitive::BlockIndex: describeIndex(function, 0, INT32_MAX - 1); break;
      case Primitive::GridSize: describeIndex(function, 1, INT32_MAX); break;
      case Primitive::LaneIndex: describeIndex(function, 0, abi::kWarpSize - 1); break;
      case Primitive::IsCooperative:
      case Primitive::IsShared: describeIndex(function, 0, 1); break;
      case Primitive::DynamicSharedBytes: describeIndex(function, 0, INT32_MAX); break;
      case Primitive::Barrier: function.setConvergent(); break;
      case Primitive::Shuffle:
      case Primitive::Ballot:
      case Primitive::ActiveMask:
        function.setConvergent();
        function.setOnlyAccessesInaccessibleMemory();
        break;
      case Primitive::Exit:
        function.setDoesNotReturn();
        function.addFnAttr(Attribute::Cold);
        function.setNotConvergent();
        break;
      default: function.setNotConvergent(); break;
    }
  }
}

}  // namespace vernier::compiler
