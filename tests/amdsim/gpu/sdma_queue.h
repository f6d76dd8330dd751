#pragma once

#include "tests/amdsim/gpu/gpu.h"

namespace vernier::amdsim {

/// A ring of the copy engine. It runs its packets in order, and does not look into the GPU's cache.
std::unique_ptr<Queue> createSdmaQueue(Gpu& gpu, const kfd_ioctl_create_queue_args& request, Doorbell doorbell);

}  // namespace vernier::amdsim
