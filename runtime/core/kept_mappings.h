// Keeps graphics resources that stay mapped in step with their owners, around the work that uses them.
#pragma once

#include <atomic>

#include "common/result.h"

namespace vernier::core {

class Context;

/// While it is 0, each hook costs one load.
inline constinit std::atomic<size_t> keptMappingCount = 0;

Status prepareKeptMappings(Context& context);
Status publishKeptMappings(Context& context);

// Both run on the application's thread, without the context's mutex. Work that they submit or wait for calls them
// again.

/// Before a launch, a copy or a fill is submitted, in a graph too. An error fails that call.
inline Status beforeWork(Context& context) {
  return keptMappingCount.load(std::memory_order_relaxed) == 0 ? Status() : prepareKeptMappings(context);
}

/// After a wait or a query has found work finished with no fault. Other streams may still be busy.
inline Status afterWait(Context& context) {
  return keptMappingCount.load(std::memory_order_relaxed) == 0 ? Status() : publishKeptMappings(context);
}

}  // namespace vernier::core
