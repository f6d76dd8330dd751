// The four tools. Each has a file of its own.
#pragma once

#include "runtime/device/checks.h"
#include "runtime/observers/sanitizer/work.h"

namespace vernier::sanitizer {

struct Transfer {
  device::Rows to;
  /// None for a fill.
  std::optional<device::Rows> from;
  device::Extent extent;
};

std::unique_ptr<device::BlockChecks> memcheckFor(Work& work, const device::CheckedRunner& runner);
std::unique_ptr<device::BlockChecks> racecheckFor(Work& work, const device::CheckedRunner& runner);
std::unique_ptr<device::BlockChecks> initcheckFor(Work& work, const device::CheckedRunner& runner);
std::unique_ptr<device::BlockChecks> synccheckFor(Work& work, const device::CheckedRunner& runner);
void racecheckTransfer(Work& work, const Transfer& transfer);
void initcheckTransfer(Work& work, const Transfer& transfer);

// These go to the tool that was chosen.
std::unique_ptr<device::BlockChecks> checkerFor(Work& work, const device::CheckedRunner& runner);
bool checksTransfers();
void checkTransfer(Work& work, const Transfer& transfer);

}  // namespace vernier::sanitizer
