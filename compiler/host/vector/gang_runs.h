// In a small kernel, the tests that choose the common case cost a gang as much as its work. So they are also made for a
// *run* of neighbouring gangs, which then go through that case in a tight loop. Two calls carry this from the code of
// a thread to the loop over its gangs.
#pragma once

#include "compiler/support/ir.h"

namespace vernier::compiler {

/// A run starts at a multiple of this. Where rows advance side by side, each goes on by a run in its turn.
inline constexpr unsigned kRunThreads = 64;

/// Gives `gangIsCommon`. It must come before anything that has an effect.
Value* markCommonCase(IRBuilderBase& builder, Value* gangIsCommon, Value* runIsCommon);

/// Gives `gangStart`, or the start of a run that has passed its tests and holds this gang.
Value* markRunStart(IRBuilderBase& builder, Value* gangStart);

/// Each has the parameters of the function that it was made from.
struct RunFunctions {
  /// These two return 1 if the tests are passed, and have no effect.
  Function* testGang;
  Function* testRun;
  /// Takes the start of its run in place of a phase.
  Function* common;
};

/// For a function of one phase. If it has the calls, it is left with the other case alone.
std::optional<RunFunctions> splitForRuns(Function& phase);

/// Makes a function choose its case gang by gang.
void dropRunMarks(Function& phases);

}  // namespace vernier::compiler
