#include "runtime/observers/sanitizer/tools.h"

#include "runtime/observers/sanitizer/findings.h"

namespace vernier::sanitizer {

using abi::CheckTool;

std::unique_ptr<device::BlockChecks> checkerFor(Work& work, const device::CheckedRunner& runner) {
  constexpr std::array kByTool{memcheckFor, racecheckFor, initcheckFor, synccheckFor};
  return kByTool[static_cast<size_t>(options().tool)](work, runner);
}

bool checksTransfers() { return options().tool == CheckTool::Racecheck || options().tool == CheckTool::Initcheck; }

void checkTransfer(Work& work, const Transfer& transfer) {
  (options().tool == CheckTool::Racecheck ? racecheckTransfer : initcheckTransfer)(work, transfer);
}

}  // namespace vernier::sanitizer
