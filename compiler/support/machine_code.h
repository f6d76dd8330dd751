// From IR to a shared object, for any target.
#pragma once

#include <llvm/Target/TargetMachine.h>

#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "compiler/support/ir.h"

namespace vernier::compiler {

Result<std::unique_ptr<TargetMachine>> createMachine(const char* triple, const std::string& processor);

/// Writes `stem` with the endings .ll (when asked), .o and .so, and returns the bytes of the last.
Result<std::string> emitSharedObject(Module& module, TargetMachine& machine, const std::filesystem::path& stem,
                                     bool keepIr, std::span<const char* const> libraries = {});

}  // namespace vernier::compiler
