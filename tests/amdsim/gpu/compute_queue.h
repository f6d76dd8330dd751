#pragma once

#include "tests/amdsim/gpu/gpu.h"

namespace vernier::amdsim {

/// The command processor for a ring of AQL packets. Of the dispatches that no barrier orders, the latest runs first.
std::unique_ptr<Queue> createComputeQueue(Gpu& gpu, const kfd_ioctl_create_queue_args& request, Doorbell doorbell);

}  // namespace vernier::amdsim
