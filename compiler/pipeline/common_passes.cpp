#include <llvm/IR/DebugInfo.h>

#include "compiler/application/device_constants.h"
#include "compiler/application/device_functions.h"
#include "compiler/application/runtime_calls.h"
#include "compiler/application/symbols.h"
#include "compiler/checks/checks.h"
#include "compiler/checks/source_lines.h"
#include "compiler/lower/built_in_variables.h"
#include "compiler/lower/calls.h"
#include "compiler/lower/control_flow.h"
#include "compiler/lower/counted_barriers.h"
#include "compiler/lower/denormals.h"
#include "compiler/lower/fault_sites.h"
#include "compiler/lower/half_chains.h"
#include "compiler/lower/half_pairs.h"
#include "compiler/lower/host_symbols.h"
#include "compiler/lower/imports.h"
#include "compiler/lower/last_errors.h"
#include "compiler/lower/launches.h"
#include "compiler/lower/managed.h"
#include "compiler/lower/math_functions.h"
#include "compiler/lower/matrices/expansion.h"
#include "compiler/lower/nvvm.h"
#include "compiler/lower/pointers.h"
#include "compiler/lower/precision.h"
#include "compiler/lower/primitives.h"
#include "compiler/lower/references.h"
#include "compiler/lower/spaces.h"
#include "compiler/lower/static_variables.h"
#include "compiler/lower/twin_exits.h"
#include "compiler/lower/unaligned_barriers.h"
#include "compiler/lower/undefined/arithmetic.h"
#include "compiler/lower/undefined/assumptions.h"
#include "compiler/lower/undefined/joins.h"
#include "compiler/lower/undefined/ordering.h"
#include "compiler/lower/undefined/overflow.h"
#include "compiler/lower/undefined/variables.h"
#include "compiler/lower/unsupported.h"
#include "compiler/lower/unused_functions.h"
#include "compiler/lower/wide_conversions.h"
#include "compiler/nvvm/conventions.h"
#include "compiler/nvvm/intrinsics.h"
#include "compiler/pipeline/pass.h"
#include "compiler/ptx/link/calls.h"
#include "compiler/ptx/output/annotations.h"
#include "compiler/ptx/output/atomics.h"
#include "compiler/ptx/output/float_modes.h"
#include "compiler/ptx/output/ordering.h"
#include "compiler/ptx/translate/inline_assembly.h"
#include "compiler/support/bitcode.h"
#include "compiler/support/passes.h"

namespace vernier::compiler {
namespace {

/// The pass `link`, whose argument names a library of devicelib/.
/// Expects: any module.
/// Leaves: the library's definitions of what the module declared, as internal symbols.
Status link(Compilation& c, std::string_view library) {
  return linkLibrary(c.module, c.toolkit.deviceLibrary(library));
}

/// The pass `llvm`, whose argument lists LLVM's own passes as for `opt -passes`.
/// Expects: any module.
/// Leaves: what those make of it for a GPU in general.
void runLlvm(Compilation& c, std::string_view passes) { runPasses(c.module, passes); }

/// The pass `llvm-for-target`, with the same argument.
/// Expects: a module that has been retargeted.
/// Leaves: what those passes make of it for the machine.
void runLlvmForTarget(Compilation& c, std::string_view passes) { runPasses(c.module, passes, c.machine); }

/// The pass `verify`, whose argument names the stage for the message.
/// Expects: any module.
/// Leaves: the same, or fails if it is not valid IR.
Status verifyAfter(Compilation& c, std::string_view stage) { return verify(c.module, stage); }

/// The pass `strip-debug-info`.
/// Expects: that no later pass has an error to report in the source.
/// Leaves: no source positions.
void stripDebugInfo(Module& module) { StripDebugInfo(module); }

}  // namespace

std::span<const Pass> commonPasses() {
  static const Pass kPasses[] = {
      {"link", link},
      {"llvm", runLlvm},
      {"llvm-for-target", runLlvmForTarget},
      {"strip-debug-info", stripDebugInfo},
      {"verify", verifyAfter},

      // checks/
      {"add-checks", addChecks},
      {"keep-source-lines", keepSourceLines},

      // lower/
      {"adopt-host-symbols", adoptHostSymbols},
      {"answer-space-queries", answerSpaceQueries},
      {"apply-atomic-scopes", applyAtomicScopes},
      {"canonicalize-control-flow", canonicalizeControlFlow},
      {"canonicalize-math-calls", canonicalizeMathCalls},
      {"clamp-wide-conversions", clampWideConversions},
      {"copy-by-value-arguments", copyByValueArguments},
      {"describe-math-functions", describeMathFunctions},
      {"describe-primitives", describePrimitives},
      {"drop-unused-functions", dropUnusedFunctions},
      {"expand-indirect-calls", expandIndirectCalls},
      {"expand-variadic-calls", expandVariadicCalls},
      {"expose-runtime-variables", exposeRuntimeVariables},
      {"expose-static-variables", exposeStaticVariables},
      {"fail-at-host-calls", failAtHostCalls},
      {"find-launch-rooms", findLaunchRooms},
      {"flush-denormals", flushDenormals},
      {"ignore-inlining-hints", ignoreInliningHints},
      {"inline-calls", inlineCalls},
      {"inline-toolkit-calls", inlineToolkitCalls},
      {"join-static-variables", joinStaticVariables},
      {"keep-last-errors", keepLastErrors},
      {"keep-only-entry-points", keepOnlyEntryPoints},
      {"keep-references-local", keepReferencesLocal},
      {"leave-assertions-to-host", leaveAssertionsToHost},
      {"link-portable-library", [](Compilation& c) { return linkPortableLibrary(c.module, c.toolkit); }},
      {"lower-counted-barriers", [](Compilation& c) { return lowerCountedBarriers(c.module, c.toolkit); }},
      {"lower-fences", lowerFences},
      {"lower-managed-variables", lowerManagedVariables},
      {"make-reducible", makeReducible},
      {"mark-declared-references", markDeclaredReferences},
      {"mark-unaligned-barriers", markUnalignedBarriers},
      {"merge-dynamic-shared-variables", mergeDynamicSharedVariables},
      {"merge-twin-exits", mergeTwinExits},
      {"narrow-shared-pointers", narrowSharedPointers},
      {"number-child-kernels", numberChildKernels},
      {"number-fault-sites", [](Compilation& c) { numberFaultSites(c.module, c.faultSites); }},
      {"pass-launch-rooms", passLaunchRooms},
      {"pass-references", passReferences},
      {"read-built-in-variables", readBuiltInVariables},
      {"read-import-pointers", readImportPointers},
      {"recover-pointers", recoverPointers},
      {"reject-launches", rejectLaunches},
      {"reject-unsupported", rejectUnsupported},
      {"rejoin-half-pairs", rejoinHalfPairs},
      {"relax-precision", relaxPrecision},
      {"shorten-half-chains", shortenHalfChains},
      {"trap-at-unsupported", trapAtUnsupported},
      {"trap-in-host-functions", trapInHostFunctions},

      // lower/matrices/
      {"call-matrix-routines", callMatrixRoutines},
      {"expand-matrix-operations", expandMatrixOperations},

      // lower/undefined/
      {"define-arithmetic", defineArithmetic},
      {"drop-assumptions", dropAssumptions},
      {"drop-restrict-across-calls", dropRestrictAcrossCalls},
      {"extend-lifetimes", extendLifetimes},
      {"hold-joins", [](Module& module) { holdJoins(module); }},
      {"keep-polls-in-loops", keepPollsInLoops},
      {"order-accesses-at-primitives", orderAccessesAtPrimitives},
      {"release-joins", releaseJoins},
      {"secure-variables-in-memory", secureVariablesInMemory},
      {"settle-unset-values", settleUnsetValues},
      {"wrap-signed-overflow", wrapSignedOverflow},

      // nvvm/
      {"replace-nvvm-intrinsics", nvvm::replaceIntrinsics},
      {"state-nvvm-conventions", nvvm::stateConventions},

      // ptx/
      {"adapt-indirect-calls", ptx::adaptIndirectCalls},
      {"end-paths-that-never-return", ptx::endPathsThatNeverReturn},
      {"join-inline-assembly", ptx::joinInlineAssembly},
      {"order-accesses-at-intrinsics", ptx::orderAccessesAtIntrinsics},
      {"restate-annotations", ptx::restateAnnotations},
      {"spell-out-atomics", ptx::spellOutAtomics},
      {"spell-out-float-modes", ptx::spellOutFloatModes},
      {"translate-inline-assembly", ptx::translateInlineAssembly},
      {"turn-joins-into-assembly", ptx::turnJoinsIntoAssembly},

      // application/
      {"bind-openmp-calls", bindOpenMpCalls},
      {"define-constant-members", defineConstantMembers},
      {"export-references", exportReferences},
      {"fill-device-constants", fillDeviceConstants},
      {"launch-per-thread", launchPerThread},
      {"reach-managed-variables", reachManagedVariables},
      {"register-as-linked", [](Compilation& c) { registerAsLinked(c.module, c.linkedSymbol); }},
      {"register-first", registerFirst},
      {"stub-device-functions", stubDeviceFunctions},
  };
  return kPasses;
}

}  // namespace vernier::compiler
