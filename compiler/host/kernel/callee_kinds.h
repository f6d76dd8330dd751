// The functions that gangs call. Each is a copy of one of the program's, whose first parameter is the context.
#pragma once

#include <cstdint>

#include "compiler/support/ir.h"

namespace vernier::compiler {

enum class CalleeKind : uint8_t {
  /// Any other function.
  None,
  /// It cannot be widened, so a gang calls it for each lane in turn.
  ByLane,
  /// No program can tell whether its lanes run it together or in turn.
  EitherWay,
  /// Its lanes may pass values through memory, and so have to run it together.
  InLockstep,
  /// They have to, but it cannot be widened.
  Refused,
  /// The widened form of another.
  Gang,
};

inline constexpr const char* kCalleeKind = "vernier.callee";

inline CalleeKind calleeKindOf(const Function& function) {
  return static_cast<CalleeKind>(function.getFnAttributeAsParsedInteger(kCalleeKind));
}

inline void setCalleeKind(Function& function, CalleeKind kind) {
  function.addFnAttr(kCalleeKind, std::to_string(static_cast<unsigned>(kind)));
}

inline bool isCallee(const Function& function) { return calleeKindOf(function) != CalleeKind::None; }

inline bool isWidened(const Function& callee) {
  return is_contained({CalleeKind::EitherWay, CalleeKind::InLockstep}, calleeKindOf(callee));
}

/// The callee that an instruction calls, or null.
inline Function* calleeOf(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  Function* function = call != nullptr ? call->getCalledFunction() : nullptr;
  return function != nullptr && isCallee(*function) ? function : nullptr;
}

}  // namespace vernier::compiler
