// nvcc's precompiled prelude serves a command only if the prelude's text would mean the same under it. clang checks the
// language's options and the files that were read. This part of the plugin checks the macros and the search path, from
// a record that it writes beside the precompiled header. Its arguments are that record's file and the toolkit's
// headers.
#pragma once

#include <clang/Frontend/CompilerInstance.h>

namespace vernier::compiler {

/// Whether this run of clang writes or reads that precompiled header.
bool hasPreludeRecord(const clang::CompilerInstance& compiler);

}  // namespace vernier::compiler
