// Small helpers for walking and editing LLVM IR.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <vector>

#include "common/result.h"

namespace vernier::compiler {

// The compiler is written in LLVM's vocabulary. Vernier's own Error and join take precedence.
using namespace llvm;
using vernier::Error;
using vernier::join;

/// Address spaces of the portable IR. They are NVVM's, and AMDGPU's agree.
inline constexpr unsigned kGenericSpace = 0;
inline constexpr unsigned kGlobalSpace = 1;
inline constexpr unsigned kSharedSpace = 3;
inline constexpr unsigned kConstantSpace = 4;

/// A snapshot, so that the caller may add and erase instructions as it goes.
template <typename Kind = Instruction>
std::vector<Kind*> allOf(Function& function) {
  std::vector<Kind*> found;
  for (Instruction& instruction : instructions(function)) {
    if (auto* match = dyn_cast<Kind>(&instruction)) found.push_back(match);
  }
  return found;
}

template <typename Kind = Instruction>
std::vector<Kind*> allOf(Module& module) {
  std::vector<Kind*> found;
  for (Function& function : module) append_range(found, allOf<Kind>(function));
  return found;
}

inline void replaceAndErase(Instruction& old, Value* replacement) {
  if (!old.getType()->isVoidTy()) old.replaceAllUsesWith(replacement);
  old.eraseFromParent();
}

/// A variable in the function's entry block.
inline AllocaInst* createVariable(Function& function, Type* type, const Twine& name = "") {
  return IRBuilder<>(&function.getEntryBlock(), function.getEntryBlock().begin()).CreateAlloca(type, nullptr, name);
}

inline bool isKernel(const Function& function) { return function.getCallingConv() == CallingConv::PTX_Kernel; }

inline std::vector<Function*> kernelsOf(Module& module) {
  std::vector<Function*> kernels;
  for (Function& function : module) {
    if (isKernel(function) && !function.isDeclaration()) kernels.push_back(&function);
  }
  return kernels;
}

/// Whether the host can name this variable, as in cudaMemcpyToSymbol.
inline bool isHostVisible(const GlobalVariable& variable) {
  return variable.isExternallyInitialized() && variable.hasInitializer() && variable.getAddressSpace() != kSharedSpace;
}

inline uint64_t sizeOf(const GlobalVariable& variable) {
  return variable.getDataLayout().getTypeAllocSize(variable.getValueType());
}

}  // namespace vernier::compiler
