#pragma once

#include <clang/Lex/Preprocessor.h>

namespace vernier::compiler {

/// Adds `#pragma vernier_forget_host`, for NVRTC. It undefines the macros with which clang describes itself and the
/// host.
void addForgetHostPragma(clang::Preprocessor& preprocessor);

}  // namespace vernier::compiler
