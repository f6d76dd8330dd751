#pragma once

#include <memory>

#include "runtime/device/device.h"
#include "runtime/device/host/worker_pool.h"

namespace vernier::device::host {

/// A queue with a thread of its own, started on first use. With `vectorPath` false, every kernel takes the general
/// path.
std::unique_ptr<Queue> createQueue(WorkerPool& workers, Reports& reports, bool vectorPath);

}  // namespace vernier::device::host
