#pragma once

#include "common/result.h"
#include "tests/amdsim/machine.h"

namespace vernier::amdsim {

/// Fills the machine's topology folder as the kernel driver fills sysfs: a CPU node, and then one for each GPU.
Status writeTopology(const Machine& machine);

}  // namespace vernier::amdsim
