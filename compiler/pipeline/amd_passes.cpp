#include "compiler/amdgpu/barrier_votes.h"
#include "compiler/amdgpu/denormal_mode.h"
#include "compiler/amdgpu/early_exits.h"
#include "compiler/amdgpu/faults.h"
#include "compiler/amdgpu/generator/carries.h"
#include "compiler/amdgpu/generator/float_atomics.h"
#include "compiler/amdgpu/generator/loop_results.h"
#include "compiler/amdgpu/halves.h"
#include "compiler/amdgpu/host_atomics.h"
#include "compiler/amdgpu/image_calls.h"
#include "compiler/amdgpu/kernel_marks.h"
#include "compiler/amdgpu/libraries.h"
#include "compiler/amdgpu/matrices/lowering.h"
#include "compiler/amdgpu/matrices/pairs.h"
#include "compiler/amdgpu/matrices/wave_copies.h"
#include "compiler/amdgpu/paths.h"
#include "compiler/amdgpu/retarget.h"
#include "compiler/amdgpu/selection.h"
#include "compiler/amdgpu/shuffles.h"
#include "compiler/amdgpu/stack_checks.h"
#include "compiler/pipeline/pass.h"

namespace vernier::compiler {

std::span<const Pass> amdPasses() {
  static const Pass kPasses[] = {
      {"add-floats-in-turn", &kAddFloatsInTurn},
      {"borrow-word-for-votes", borrowWordForVotes},
      {"check-stack-growth", [](Compilation& c) { checkStackGrowth(c.module, *c.machine); }},
      {"choose-paths", [](Compilation& c) { choosePaths(c.module, *c.machine, c.reports); }},
      {"copy-for-full-waves", [](Compilation& c) { copyForFullWaves(c.module, *c.machine); }},
      {"define-library-variables", [](Compilation& c) { defineLibraryVariables(c.module, *c.machine); }},
      {"gather-early-exits", gatherEarlyExits},
      {"guard-host-atomics", [](Compilation& c) { guardHostAtomics(c.module, *c.machine); }},
      {"inherit-denormal-mode", inheritDenormalMode},
      {"inline-atomic-guards", [](Compilation& c) { return inlineAtomicGuards(c.module, *c.machine, c.toolkit); }},
      {"keep-carries", &kKeepCarries},
      {"keep-lanes-in-order", keepLanesInOrder},
      {"keep-loop-results", &kKeepLoopResults},
      {"link-amd-math", linkAmdMath},
      {"make-state-machines", makeStateMachines},
      {"mark-concurrent-kernels", markConcurrentKernels},
      {"mark-if-printing", markIfPrinting},
      {"merge-faults", mergeFaults},
      {"pair-matrix-products", [](Compilation& c) { pairMatrixProducts(c.module, *c.machine); }},
      {"pin-half-results", [](Compilation& c) { pinHalfResults(c.module, *c.machine); }},
      {"prefer-native-forms", preferNativeForms},
      {"retarget-to-amd", [](Compilation& c) { retargetToAmd(c.module, *c.machine); }},
      {"specialise-shuffles", [](Compilation& c) { specialiseShuffles(c.module, *c.machine); }},
      {"use-half-instructions", useHalfInstructions},
      {"use-image-hardware", [](Compilation& c) { useImageHardware(c.module, *c.machine); }},
      {"use-matrix-units", [](Compilation& c) { useMatrixUnits(c.module, *c.machine); }},
      {"use-native-conversions", useNativeConversions},
  };
  return kPasses;
}

}  // namespace vernier::compiler
