// Cuts a gang's code at its barriers, pauses and waits, so that the gangs of a block can take turns.
#pragma once

#include "compiler/host/kernel/kernel_code.h"

namespace vernier::compiler {

/// The parameters that a phased function has after those of a gang.
enum PhaseParameter : uint8_t { kPhase = kGangZ + 1 };

struct Phases {
  /// Runs one gang from the start of a phase to its end, with kFrames pointing at the gang's own frame.
  /// Returns the phase that follows, or 0 at the kernel's end. Phase 0 is the kernel's start.
  Function* function;
  unsigned count;
  /// The phases from this one on follow a pause or a wait, and those before it a barrier.
  unsigned firstResumed;
  /// The instructions that each phase can reach, summed. Phases share the code between their barriers' branches.
  uint64_t reachedInstructions;
  /// Whether the code reads the thread's index in y or in z.
  bool readsRow;
  /// For each phase, those that can follow it.
  std::vector<SmallVector<unsigned>> successors;
};

struct FramePlace {
  uint64_t offset;
  Value* address;
};

/// Replaces these variables of the function, and then the variant's locals, by new places at the end of its frame.
std::vector<FramePlace> moveToFrame(VectorVariant& variant, Function& function, std::vector<AllocaInst*> variables);

/// The pass `split-into-phases`.
/// Expects: the function of one gang, and the host's data layout.
/// Leaves: its body in a new function that runs one phase, and the variant's frameBytes set. The gang's own function is
/// empty.
Phases splitIntoPhases(VectorVariant& variant);

}  // namespace vernier::compiler
