#include "compiler/host/vector/gang_runs.h"

#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/host/vector/phases.h"
#include "compiler/support/passes.h"

namespace vernier::compiler {
namespace {

constexpr StringRef kCommonCase = "vernier.common_case";
constexpr StringRef kRunStart = "vernier.run_start";

enum MarkArgument : uint8_t { kGangIsCommon, kRunIsCommon };

Value* createMark(IRBuilderBase& builder, StringRef name, ArrayRef<Value*> arguments) {
  const SmallVector<Type*> types(map_range(arguments, [](const Value* each) { return each->getType(); }));
  FunctionCallee callee =
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, FunctionType::get(types.front(), types, false));
  auto& mark = *cast<Function>(callee.getCallee());
  mark.setDoesNotAccessMemory();
  mark.setDoesNotThrow();
  mark.setWillReturn();
  return builder.CreateCall(callee, arguments);
}

std::vector<CallInst*> marksIn(Function& function, StringRef name) {
  std::vector<CallInst*> calls = allOf<CallInst>(function);
  erase_if(calls, [&](const CallInst* call) { return call->getCalledOperand()->getName() != name; });
  return calls;
}

Function& copyOf(Function& function) {
  ValueToValueMapTy unused;
  return *CloneFunction(&function, unused);
}

Function* finish(Function& function) {
  dropRunMarks(function);
  runPasses(function, "simplifycfg,adce");
  return &function;
}

Function* returningTest(Function& function, MarkArgument test) {
  CallInst* mark = marksIn(function, kCommonCase).front();
  BasicBlock* tests = mark->getParent();
  tests->splitBasicBlock(mark);
  tests->getTerminator()->eraseFromParent();
  IRBuilder<> builder(tests);
  builder.CreateRet(builder.CreateZExt(mark->getArgOperand(test), function.getReturnType()));
  return finish(function);
}

Function* withOneCase(Function& function, bool isCommon) {
  replaceAndErase(*marksIn(function, kCommonCase).front(), ConstantInt::getBool(function.getContext(), isCommon));
  if (isCommon) {
    for (CallInst* mark : marksIn(function, kRunStart)) replaceAndErase(*mark, function.getArg(kPhase));
  }
  return finish(function);
}

}  // namespace

Value* markCommonCase(IRBuilderBase& builder, Value* gangIsCommon, Value* runIsCommon) {
  return createMark(builder, kCommonCase, {gangIsCommon, runIsCommon});
}

Value* markRunStart(IRBuilderBase& builder, Value* gangStart) { return createMark(builder, kRunStart, gangStart); }

std::optional<RunFunctions> splitForRuns(Function& phase) {
  if (marksIn(phase, kCommonCase).size() != 1) return std::nullopt;
  const RunFunctions functions{returningTest(copyOf(phase), kGangIsCommon), returningTest(copyOf(phase), kRunIsCommon),
                               withOneCase(copyOf(phase), true)};
  withOneCase(phase, false);
  return functions;
}

void dropRunMarks(Function& phases) {
  for (const StringRef name : {kCommonCase, kRunStart}) {
    for (CallInst* mark : marksIn(phases, name)) replaceAndErase(*mark, mark->getArgOperand(0));
  }
}

}  // namespace vernier::compiler
