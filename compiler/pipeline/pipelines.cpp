#include "compiler/pipeline/pipelines.h"

namespace vernier::compiler {
namespace {

constexpr std::string_view kSimplifyLoops =
    "llvm=function(early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,infer-address-spaces,"
    "correlated-propagation,loop-mssa(loop-rotate,licm),simplifycfg,instcombine<no-verify-fixpoint>,"
    "loop(loop-deletion,loop-unroll-full),sroa)";
constexpr std::string_view kSimplifyLast =
    "llvm=function(infer-address-spaces,dse,loop-mssa(licm),adce,simplifycfg,instcombine<no-verify-fixpoint>),"
    "globaldce";
constexpr std::string_view kOptimiseForHost =
    "llvm-for-target=function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,jump-threading,"
    "loop-mssa(licm),gvn,instcombine<no-verify-fixpoint>,dse,adce,simplifycfg),globaldce";

}  // namespace

std::span<const Pipeline> pipelines() {
  // One step to a line.
  // clang-format off
  static const Pipeline kPipelines[] = {
    // From the front end's NVVM IR to the portable IR that every back end reads. Source positions stay in the module,
    // for the back ends' messages.
    {"portable", {
      "leave-nvvm",
      "merge-dynamic-shared-variables",
      "recover-pointers",
      "hold-joins",
      "tidy-user-code",
      "inline-calls",
      "keep-last-errors",
      "find-launch-rooms",
      "keep-references-local",
      "join-inline-assembly",
      "recover-pointers",
      "hold-joins",
      "promote-variables",
      "lower-counted-barriers",
      "answer-space-queries",
      "keep-polls-in-loops",
      "merge-twin-exits",
      "simplify-user-code",
      "rejoin-half-pairs",
      "shorten-half-chains",
      "release-joins",
      "reject-unsupported",
      "verify=lowering",
      "number-fault-sites",
    }},

    // The same, with the user's functions and variables as they were written.
    {"portable-for-debugger", {
      "leave-nvvm",
      "inline-toolkit-calls",
      "keep-last-errors",
      "find-launch-rooms",
      "join-inline-assembly",
      "lower-counted-barriers",
      "answer-space-queries",
      "trap-at-unsupported",
      "verify=lowering",
      "number-fault-sites",
    }},

    // Replaces what is NVIDIA's own by primitives, and defines what C++ does not. Nothing is optimised yet.
    {"leave-nvvm", {
      "read-built-in-variables",
      "adopt-host-symbols",
      "fail-at-host-calls",
      "expand-variadic-calls",
      "narrow-shared-pointers",
      "apply-atomic-scopes",
      "lower-managed-variables",
      "keep-only-entry-points",
      "number-child-kernels",
      "ignore-inlining-hints",
      "relax-precision",
      "flush-denormals",
      "mark-declared-references",
      "translate-inline-assembly",
      "copy-by-value-arguments",
      "expand-indirect-calls",
      "mark-unaligned-barriers",
      "pass-references",
      "link-portable-library",
      "expose-runtime-variables",
      "pass-launch-rooms",
      "lower-fences",
      "canonicalize-math-calls",
      "drop-assumptions",
      "define-arithmetic",
      "order-accesses-at-primitives",
      "describe-primitives",
      "describe-math-functions",
    }},

    // Moves local variables into registers. Wherever one of LLVM's passes does that, settle-unset-values comes next.
    {"promote-variables", {
      "llvm=function(sroa)",
      "settle-unset-values",
    }},

    // Just enough to see which functions and values are really used.
    {"tidy", {
      "tidy-user-code",
      "llvm=function(early-cse,simplifycfg),globaldce",
    }},

    // The same while signed arithmetic still promises not to overflow, which early-cse would reason from.
    {"tidy-user-code", {
      "llvm=function(lower-expect,sroa)",
      "settle-unset-values",
      "llvm=function(simplifycfg),globaldce",
    }},

    // The scalar optimisations that suit every target. None duplicates a branch or widens an integer, since either
    // would make divergent code worse.
    {"simplify", {
      "promote-variables",
      kSimplifyLoops,
      "settle-unset-values",
      "llvm=function(gvn)",
      "settle-unset-values",
      "llvm=function(memcpyopt,sccp,instcombine<no-verify-fixpoint>,sroa)",
      "settle-unset-values",
      kSimplifyLast,
    }},

    // The same for code that has only been inlined and had its variables promoted. Programs keep the behaviour that
    // NVIDIA's compiler gives them.
    {"simplify-user-code", {
      "drop-restrict-across-calls",
      "extend-lifetimes",
      "wrap-signed-overflow",
      "simplify",
      "secure-variables-in-memory",
    }},

    // From the portable IR to the input of LLVM's AMDGPU code generator.
    {"amd", {
      "leave-assertions-to-host",
      "borrow-word-for-votes",
      "mark-concurrent-kernels",
      "pair-matrix-products",
      "choose-paths",
      "copy-for-full-waves",
      "keep-lanes-in-order",
      "use-matrix-units",
      "expand-matrix-operations",
      "make-state-machines",
      "strip-debug-info",
      "link=independent_progress",
      "lower-fences",
      "use-image-hardware",
      "retarget-to-amd",
      // Image accesses can fail too, so they are inlined before faults are merged.
      "link=amdgpu_images",
      "inline-calls",
      "tidy",
      "check-stack-growth",
      "merge-faults",
      "prefer-native-forms",
      "use-half-instructions",
      "specialise-shuffles",
      "mark-if-printing",
      "link=amdgpu",
      "link-amd-math",
      "define-library-variables",
      "inherit-denormal-mode",
      "verify=retargeting",
      "llvm-for-target=default<O3>",
      "release-joins",
      "guard-host-atomics",
      "inline-atomic-guards",
      "use-native-conversions",
      "pin-half-results",
      "clamp-wide-conversions",
      "read-import-pointers",
      // The code generator would do this too, but without our way around its fault.
      "make-reducible",
      "gather-early-exits",
    }},

    // These run between the code generator's own passes, each at the place that it names.
    {"amd-generator", {
      "add-floats-in-turn",
      "keep-loop-results",
      "keep-carries",
    }},

    // From the portable IR to the input of LLVM's x86 code generator.
    {"host", {
      "prepare-threads",
      "inline-calls",
      "simplify",
      "release-joins",
      "guard-divisions",
      "merge-twin-exits",
      "merge-loop-exits",
      "build-vector-paths",
      "call-matrix-routines",
      "flush-in-threads",
      "prepare-general-path",
      "release-inline-math",
      "strip-debug-info",
      "retarget-to-host",
      "run-for-each-gang",
      "make-gang-entries",
      "lower-to-context",
      "export-descriptors",
      "call-host-math",
      "compute-halves-in-float",
      "verify=lowering for the host",
      "mark-spare-threads",
      kOptimiseForHost,
      "vectorize-rows",
      "drop-unused-lanes",
      "keep-masks-in-vector-registers",
      "set-denormal-mode",
      "read-import-pointers",
    }},

    // The same for what portable-for-debugger leaves. Every kernel takes the general path.
    {"host-for-debugger", {
      "prepare-threads",
      "inline-toolkit-calls",
      "release-joins",
      "guard-divisions",
      "call-matrix-routines",
      "flush-in-threads",
      "prepare-general-path",
      "release-inline-math",
      "retarget-to-host",
      "lower-to-context",
      "prepare-for-debugger",
      "export-descriptors",
      "call-host-math",
      "compute-halves-in-float",
      "verify=lowering for the host",
      "llvm-for-target=globaldce",
    }},

    // Makes each kernel the code of one thread, with all that it calls. The libraries come last, since their accesses
    // to memory would mislead the analyses.
    {"prepare-threads", {
      "make-thread-entries",
      "pause-warps",
      "hold-joins-in-threads",
      "add-checks",
      "link=host_images",
      "link=host",
      "link-inline-math",
      "describe-primitives",
      "describe-math-functions",
    }},

    // Replaces what a GPU provides by the CPU's memory and the block's context.
    {"lower-to-context", {
      "relax-block-atomics",
      "mark-constant-loads",
      "publish-context",
      "place-shared-variables",
      "lower-primitives-to-context",
    }},

    // Without -rdc, NVRTC writes no PTX for a function that nothing uses.
    {"whole-program-for-nvrtc", {
      "expose-static-variables",
      "drop-unused-functions",
    }},

    // Between clang's front end and LLVM's writer of PTX. Restates what the headers annotate, and what CUDA defines
    // beyond C++, so that it is not lost on the way.
    {"ptx", {
      "restate-for-ptx",
      "reject-launches",
      "trap-in-host-functions",
    }},

    // The same where clang's optimiser follows. Leaves it nothing undefined to reason from, and no join to undo.
    {"ptx-optimised", {
      "restate-for-ptx",
      "simplify-for-ptx",
      "reject-launches",
      "trap-in-host-functions",
    }},

    {"simplify-for-ptx", {
      "order-accesses-at-intrinsics",
      "merge-dynamic-shared-variables",
      "hold-joins",
      "tidy-user-code",
      "inline-calls",
      "hold-joins",
      "promote-variables",
      "simplify-user-code",
      "turn-joins-into-assembly",
    }},

    {"restate-for-ptx", {
      "read-built-in-variables",
      "adopt-host-symbols",
      "fail-at-host-calls",
      "expand-variadic-calls",
      "relax-precision",
      "flush-denormals",
      "spell-out-float-modes",
      "drop-assumptions",
      "define-arithmetic",
      "clamp-wide-conversions",
      "apply-atomic-scopes",
      "spell-out-atomics",
      "mark-declared-references",
      "restate-annotations",
    }},

    // From the modules that libnvvm has linked to what LLVM means by them, with libdevice's names for all math.
    {"read-nvvm", {
      "replace-nvvm-intrinsics",
      "state-nvvm-conventions",
      "expand-variadic-calls",
      "canonicalize-math-calls",
      "describe-math-functions",
    }},

    // From that, with libdevice linked, to the input of LLVM's writer of PTX.
    {"nvvm", {
      "llvm=always-inline,globaldce",
      "describe-math-functions",
      "relax-precision",
      "spell-out-float-modes",
      "define-arithmetic",
      "clamp-wide-conversions",
    }},

    // The back ends optimise again, so LLVM's own pipeline would only cost time.
    {"nvvm-optimised", {
      "nvvm",
      "drop-assumptions",
      "simplify-for-ptx",
    }},

    // The host side of a CUDA file, between clang's front end and its optimiser.
    {"application", {
      "register-first",
      "register-as-linked",
      "reach-managed-variables",
      "export-references",
      "define-constant-members",
      "fill-device-constants",
      "stub-device-functions",
      "bind-openmp-calls",
    }},

    // The same where each thread has a default stream of its own.
    {"application-per-thread", {
      "application",
      "launch-per-thread",
    }},
  };
  // clang-format on
  return kPipelines;
}

}  // namespace vernier::compiler
