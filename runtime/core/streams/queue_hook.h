// Lets an observer stand between each new stream and its queue.
#pragma once

#include <atomic>

#include "runtime/device/device.h"

namespace vernier::core {

class Stream;

/// Returns the queue that the stream is to use.
using QueueHook = std::unique_ptr<device::Queue> (*)(const Stream& stream, std::unique_ptr<device::Queue> queue);

/// Null while nothing observes.
inline constinit std::atomic<QueueHook> queueHook = nullptr;

}  // namespace vernier::core
