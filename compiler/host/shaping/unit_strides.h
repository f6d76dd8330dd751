// Array libraries pass a stride in bytes for each axis. That of the last axis is nearly always the element's size.
#pragma once

#include <llvm/ADT/MapVector.h>

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// The loads of a thread entry's parameters that look like such a stride, each with its likely value.
MapVector<Instruction*, uint64_t> findUnitStrides(Function& thread);

/// Puts the constant in place of the stride, on the right of each product.
void assumeStride(Instruction& stride, uint64_t bytes);

/// Where the value is a load from a fixed place among a thread entry's parameters, that place.
std::optional<int64_t> parameterOffsetOf(const Value& value);

}  // namespace vernier::compiler
