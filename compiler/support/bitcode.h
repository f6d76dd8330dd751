// Reading, writing and linking bitcode.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// Function bodies are read when they are linked, so a large library costs little.
Result<std::unique_ptr<Module>> loadLibrary(const std::filesystem::path& path, LLVMContext& context);
Result<std::unique_ptr<Module>> loadModule(const std::filesystem::path& path, LLVMContext& context);
std::string writeBitcode(const Module& module);
Status writeAsText(const Module& module, const std::filesystem::path& path);

/// Adds the definitions that `module` lacks and `library` has, as internal symbols built for the module's target.
Status linkLibrary(Module& module, std::unique_ptr<Module> library);
Status linkLibrary(Module& module, const std::filesystem::path& path);

/// For a module that changes its target, or joins one of another target.
void dropModuleFlags(Module& module);

/// Drops the attributes that tie each function to the processor it was first compiled for. Linking a library does too.
void forgetTargets(Module& module);

}  // namespace vernier::compiler
