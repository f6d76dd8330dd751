// What the operations that touch neither memory nor other lanes compute, for the reference.
#pragma once

#include "tests/random_kernels/program.h"

namespace vernier::random_kernels {

/// A value of any integer type, extended by its sign or by zeros.
using Bits = unsigned __int128;

/// An operation of one operand ignores `right`. Throws where C++ leaves the result undefined.
Bits compute(const Expression& operation, Bits left, Bits right);

}  // namespace vernier::random_kernels
