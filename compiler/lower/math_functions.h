// The math functions that the portable IR leaves to a back end, as calls of __nv_NAME (double) and __nv_NAMEf (float).
#pragma once

#include <string_view>

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// libdevice defines every __nv_NAME, so its code calls one of these functions with this in place of __nv_.
inline constexpr StringRef kBackEndMathPrefix = "__vernier_math_";

struct MathFunction {
  std::string_view name;
  /// In AMD's ocml.
  std::string_view amdName;
  /// In the C library. Empty where devicelib/host or the host back end defines the function.
  std::string_view cName;
  /// The accuracy class of SLEEF's vector version of cName. Empty where it has none that is right for all arguments.
  std::string_view sleefAccuracy;
};

/// `name` is spelled as in C, with a final f for the float version.
const MathFunction* findMathFunction(StringRef name, const Type& result);
unsigned operandCount(const MathFunction& function);

/// Null for any other function, and for one that has been given a body.
const MathFunction* mathFunctionOf(const Function& function);

/// The pass `canonicalize-math-calls`.
/// Expects: any module.
/// Leaves: calls of the functions above in place of LLVM's math intrinsics, `frem` and direct calls of the C library.
void canonicalizeMathCalls(Module& module);

/// The pass `describe-math-functions`.
/// Expects: math functions under the names above.
/// Leaves: attributes which tell the optimiser that the declared ones, and the operations on halves, only compute.
void describeMathFunctions(Module& module);

}  // namespace vernier::compiler
