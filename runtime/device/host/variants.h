// Which of a kernel's vector variants can run here.
#pragma once

#include "common/host_abi.h"
#include "common/settings.h"
#include "runtime/device/commands.h"

namespace vernier::device::host {

bool cpuHas(abi::HostIsa isa);

/// The best vector variant of a kernel for this CPU and this block, or null.
const abi::HostVariant* chooseVariant(const abi::HostKernel& kernel, const Dimensions& block, HostPathChoice choice);

}  // namespace vernier::device::host
