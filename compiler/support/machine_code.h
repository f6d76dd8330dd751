// From IR to a shared object, for any target, or to PTX.
#pragma once

#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/Target/TargetMachine.h>

#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// For the host, or for an AMD GPU that LLVM knows.
Result<std::unique_ptr<TargetMachine>> createMachine(std::string_view target);

/// For a processor such as sm_86, with a code generator at a level from 0 to 3.
Result<std::unique_ptr<TargetMachine>> createPtxMachine(std::string_view processor, unsigned level);

/// Runs only the code generator. Uses up the module.
Result<std::string> writePtx(Module& module, TargetMachine& machine);

/// Runs LLVM's optimiser at a level from 0 to 3 on NVVM IR, and then its writer of PTX. Uses up the module.
Result<std::string> emitPtx(Module& module, unsigned level);

/// A change to the IR in the midst of LLVM's code generator, which undoes or outdates it if it is made earlier.
struct GeneratorPass {
  /// Part of the name of the pass that it precedes.
  const char* before;
  void (*run)(Function& function, const UniformityInfo& uniformity, const TargetMachine& machine);
};

/// Outside of the code generator, on each function.
void runAlone(const GeneratorPass& pass, Module& module, const TargetMachine& machine);

/// Writes `stem` with the endings .ll (when asked), .o and .so, and returns the bytes of the last. `inserted` are in
/// order. A large module for the CPU is shared out among processes, and has further objects, from .1.o on.
Result<std::string> emitSharedObject(Module& module, TargetMachine& machine, const std::filesystem::path& stem,
                                     bool keepIr, std::span<const char* const> libraries = {},
                                     std::span<const GeneratorPass> inserted = {});

}  // namespace vernier::compiler
