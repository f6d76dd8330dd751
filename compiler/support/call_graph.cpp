#include "compiler/support/call_graph.h"

namespace vernier::compiler {
namespace {

void addTargets(const CallBase& call, Functions& functions) {
  if (auto* callee = dyn_cast<Function>(call.getCalledOperand())) {
    if (!callee->isDeclaration()) functions.insert(callee);
    return;
  }
  if (call.isInlineAsm()) return;
  for (Function& candidate : *const_cast<Module*>(call.getModule())) {
    if (!candidate.isDeclaration() && !isKernel(candidate) && candidate.hasAddressTaken()) functions.insert(&candidate);
  }
}

void addCallees(Functions& functions) {
  for (size_t next = 0; next < functions.size();) {
    for (const CallBase* call : allOf<CallBase>(*functions[next++])) addTargets(*call, functions);
  }
}

bool anyRuns(const Functions& functions, function_ref<bool(const Instruction&)> test) {
  return any_of(functions, [&](const Function* function) { return any_of(instructions(*function), test); });
}

}  // namespace

SetVector<GlobalValue*> symbolsUsedBy(const Instruction& instruction) {
  SetVector<GlobalValue*> symbols;
  SetVector<Constant*> constants;
  const auto addOperands = [&](const User& user) {
    for (Value* operand : user.operands()) {
      if (isa<Constant>(operand) && !isa<ConstantData>(operand)) constants.insert(cast<Constant>(operand));
    }
  };
  addOperands(instruction);
  for (size_t next = 0; next < constants.size();) {
    Constant* constant = constants[next++];
    if (auto* symbol = dyn_cast<GlobalValue>(constant)) symbols.insert(symbol);
    if (!isa<Function>(constant)) addOperands(*constant);
  }
  return symbols;
}

Functions reachableFunctions(Function& root) {
  Functions functions;
  functions.insert(&root);
  addCallees(functions);
  return functions;
}

Functions functionsEnteredBy(const CallBase& call) {
  Functions functions;
  addTargets(call, functions);
  addCallees(functions);
  return functions;
}

Functions reachableUserFunctions(Function& root) {
  Functions functions = reachableFunctions(root);
  functions.remove_if([&](const Function* function) { return function != &root && isLibrary(*function); });
  return functions;
}

SetVector<GlobalVariable*> sharedVariablesOf(const Functions& functions) {
  SetVector<GlobalVariable*> variables;
  for (const Function* function : functions) {
    for (const Instruction& instruction : instructions(*function)) {
      for (GlobalValue* symbol : symbolsUsedBy(instruction)) {
        if (symbol->getAddressSpace() == kSharedSpace) variables.insert(cast<GlobalVariable>(symbol));
      }
    }
  }
  return variables;
}

bool mayRun(const Instruction& instruction, function_ref<bool(const Instruction&)> test) {
  if (test(instruction)) return true;
  const auto* call = dyn_cast<CallBase>(&instruction);
  return call != nullptr && anyRuns(functionsEnteredBy(*call), test);
}

bool mayRun(Function& function, function_ref<bool(const Instruction&)> test) {
  return anyRuns(reachableFunctions(function), test);
}

}  // namespace vernier::compiler
