#include "compiler/host/general_path.h"

#include <llvm/ADT/MapVector.h>

#include "compiler/analysis/flow/markers.h"
#include "compiler/analysis/scheduling/stops.h"
#include "compiler/host/calls/context_calls.h"
#include "compiler/lower/control_flow.h"
#include "compiler/lower/interface.h"
#include "compiler/lower/primitives.h"
#include "compiler/support/call_graph.h"

namespace vernier::compiler {

void prepareGeneralPath(std::span<HostKernelCode> kernels) {
  for (HostKernelCode& kernel : kernels) kernel.stackBytes = localBytes(*kernel.thread);
  MapVector<Function*, const Value*> parametersOf;
  for (const HostKernelCode& kernel : kernels) {
    for (Function* function : reachableUserFunctions(*kernel.thread))
      parametersOf[function] = function == kernel.thread ? function->getArg(kParameters) : nullptr;
  }
  for (Function* function : make_first_range(parametersOf)) {
    canonicalizeControlFlow(*function);
    markWaits(findWaitingLoops(*function));
  }
  uint32_t rank = 0;
  for (const auto& [function, parameters] : parametersOf) {
    for (CallInst* stop : planStops(*function, parameters, LaneOrder::OneByOne)) setRank(*stop, ++rank);
    if (parameters == nullptr) checkStackOnEntry(*function);
  }
  for (HostKernelCode& kernel : kernels) {
    kernel.maySpin = mayRun(*kernel.thread, [](const Instruction& each) { return markerOf(each) == Marker::Wait; });
    kernel.needsLockstep = kernel.traffic.exists || kernel.maySpin || mayRun(*kernel.thread, readsActiveLanes);
  }
}

}  // namespace vernier::compiler
