// Which of a kernel's vector variants can run here.
#pragma once

#include <span>

#include "common/abi/host_abi.h"
#include "common/settings.h"
#include "runtime/device/commands.h"

namespace vernier::device::host {

/// With x exchanged for the axis that the variant's lanes lie along. Doing it twice gives the original.
Dimensions asSeenBy(const abi::HostVariant* variant, Dimensions dimensions);

/// The best of these variants for this CPU and this launch, or null.
const abi::HostVariant* chooseVariant(std::span<const abi::HostVariant> variants, const Launch& launch,
                                      HostPathChoice choice);

/// Whether a launch may pass values between lanes through two of its parameters, which the compiler took to be apart.
/// Only a launch of single warps or of a single block can: in any other, warps would race with each other.
bool parametersOverlap(std::span<const abi::HostOverlap> overlaps, const Launch& launch);

}  // namespace vernier::device::host
