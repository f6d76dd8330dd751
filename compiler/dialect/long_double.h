// `long double` is `double` in device code, and takes 16 bytes on the host.
#pragma once

#include <clang/AST/Decl.h>

namespace vernier::compiler {

/// Gives such members the host's room, so that the two sides agree on where the others are. For the device side, before
/// anything has asked for the record's layout.
void padLongDoubleMembers(clang::RecordDecl& record);

/// Reports each parameter of a kernel through which the host's format would be read as the device's.
void rejectLongDoubleParameters(const clang::FunctionDecl& kernel);

}  // namespace vernier::compiler
