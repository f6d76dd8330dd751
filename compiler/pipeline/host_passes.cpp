#include "compiler/analysis/scheduling/stops.h"
#include "compiler/host/calls/context_calls.h"
#include "compiler/host/calls/halves.h"
#include "compiler/host/calls/math_libraries.h"
#include "compiler/host/general_path.h"
#include "compiler/host/kernel/context_access.h"
#include "compiler/host/kernel/debug_info.h"
#include "compiler/host/kernel/debug_outline.h"
#include "compiler/host/kernel/denormal_mode.h"
#include "compiler/host/kernel/descriptors.h"
#include "compiler/host/kernel/division_guards.h"
#include "compiler/host/kernel/entry_points.h"
#include "compiler/host/kernel/loop_exits.h"
#include "compiler/host/kernel/retarget.h"
#include "compiler/host/kernel/shared_layout.h"
#include "compiler/host/kernel/spare_threads.h"
#include "compiler/host/kernel/warps.h"
#include "compiler/host/lanes/mask_registers.h"
#include "compiler/host/lanes/unused_lanes.h"
#include "compiler/host/shaping/joined_blocks.h"
#include "compiler/host/shaping/local_arrays.h"
#include "compiler/host/shaping/loop_tiles.h"
#include "compiler/host/shaping/scalarizer.h"
#include "compiler/host/shaping/streams.h"
#include "compiler/host/vector/callees.h"
#include "compiler/host/vector/common_case.h"
#include "compiler/host/vector/gang_entry.h"
#include "compiler/host/vector/gang_loop.h"
#include "compiler/host/vector/phases.h"
#include "compiler/host/vector/scalar_gangs.h"
#include "compiler/host/vector/vector_path.h"
#include "compiler/pipeline/pass.h"

namespace vernier::compiler {
namespace {

void forEachVariant(Compilation& c, function_ref<void(VectorVariant&)> pass) {
  for (HostKernelCode& kernel : c.hostKernels) for_each(kernel.variants, pass);
}

void forEachVariant(Compilation& c, bool isGeneral, function_ref<void(VectorVariant&)> pass) {
  forEachVariant(c, [&](VectorVariant& variant) {
    if (variant.isGeneral == isGeneral) pass(variant);
  });
}

}  // namespace

std::span<const Pass> hostPasses() {
  static const Pass kPasses[] = {
      {"build-vector-paths", [](Compilation& c) { buildVectorPaths(c.hostKernels, c.hostPath, c.reports); }},
      {"call-host-math", callHostMath},
      {"compute-halves-in-float", [](Compilation& c) { return computeHalvesInFloat(c.module, c.toolkit); }},
      {"drop-unused-lanes", [](Compilation& c) { forEachVariant(c, dropUnusedLanes); }},
      {"export-descriptors", [](Compilation& c) { exportDescriptors(c.module, c.hostKernels); }},
      {"flush-in-threads", flushInThreads},
      {"guard-divisions", guardDivisions},
      {"hold-joins-in-threads", [](Compilation& c) { holdJoinsInThreads(c.hostKernels); }},
      {"keep-masks-in-vector-registers", [](Compilation& c) { forEachVariant(c, keepMasksInVectorRegisters); }},
      {"link-inline-math", [](Compilation& c) { return linkInlineMath(c.module, c.toolkit); }},
      {"lower-primitives-to-context", [](Compilation& c) { lowerPrimitivesToContext(c.module, c.hostKernels); }},
      {"make-gang-entries", [](Compilation& c) { forEachVariant(c, true, makeGangEntry); }},
      {"make-thread-entries", [](Compilation& c) { makeThreadEntries(c.module, c.hostKernels); }},
      {"mark-constant-loads", markConstantLoads},
      {"mark-spare-threads", [](Compilation& c) { markSpareThreads(c.hostKernels); }},
      {"merge-loop-exits", mergeLoopExits},
      {"outline-for-debugger", outlineForDebugger},
      {"pause-warps", [](Compilation& c) { pauseWarps(c.module, c.hostKernels); }},
      {"place-shared-variables", [](Compilation& c) { placeSharedVariables(c.module, c.hostKernels); }},
      {"prepare-for-debugger", [](Compilation& c) { prepareForDebugger(c.module, c.hostKernels); }},
      {"prepare-general-path", [](Compilation& c) { prepareGeneralPath(c.hostKernels); }},
      {"publish-context", [](Compilation& c) { publishContext(c.module, c.hostKernels); }},
      {"relax-block-atomics", relaxBlockAtomics},
      {"release-inline-math", releaseInlineMath},
      {"retarget-to-host", [](Compilation& c) { retargetToHost(c.module, *c.machine); }},
      {"run-for-each-gang", [](Compilation& c) { forEachVariant(c, false, runForEachGang); }},
      {"set-denormal-mode", [](Compilation& c) { forEachVariant(c, setDenormalMode); }},
      {"vectorize-rows",
       [](Compilation& c) { forEachVariant(c, [&](VectorVariant& each) { vectorizeRows(each, c.machine); }); }},

      // No pipeline lists these. The passes above run them on the functions that they work on.
      {"copy-for-common-case", [](Function& function) { copyForCommonCase(function, kLanes); }},
      {"expand-copies", expandCopies},
      {"inline-math", inlineMath},
      {"interleave-local-arrays", [](Function& function) { interleaveLocalArrays(function, abi::kWarpSize); }},
      {"join-blocks", [](Function& function) { joinBlocksAlongBestAxis(function, kLanes); }},
      {"mark-waits", [](Function& function) { markWaits(findWaitingLoops(function)); }},
      {"plan-stops", [](Function& function) { planStops(function, nullptr, LaneOrder::OneByOne); }},
      {"prepare-callees",
       [](Compilation& c) {
         for (HostKernelCode& kernel : c.hostKernels) prepareCallees(*kernel.thread, abi::kWarpSize);
       }},
      {"split-into-phases", [](Compilation& c) { forEachVariant(c, splitIntoPhases); }},
      {"take-turns-in-grid-loops", [](Function& function) { takeTurnsInGridLoops(function); }},
      {"take-vectors-apart", takeVectorsApart},
      {"tile-loops", [](Function& function) { tileLoops(function, kLanes); }},
  };
  return kPasses;
}

}  // namespace vernier::compiler
