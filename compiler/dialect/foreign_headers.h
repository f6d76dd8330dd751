#pragma once

#include <clang/AST/Decl.h>
#include <clang/Frontend/CompilerInstance.h>

namespace vernier::compiler {

/// Makes `#include "/usr/local/cuda/include/cuda.h"` read our header of that name, in place of another toolkit's.
void redirectForeignHeaders(clang::CompilerInstance& compiler);

/// Under NVRTC, NVIDIA's headers for halves define their functions without `inline`. All of them would be compiled, and
/// two modules could not be linked.
void inlineIfOfForeignHalves(clang::FunctionDecl& function);

}  // namespace vernier::compiler
