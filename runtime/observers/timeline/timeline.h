// SCALE_TRACE and SCALE_PROFILE. docs/timeline.md describes what they give.
#pragma once

#include "runtime/observers/observer.h"

namespace vernier::observers {

/// Starts the recording if the variables ask for one, and hangs it on the hooks for compiles and graphics.
void startTimeline();
/// Null unless that has happened.
Observer* timeline();

}  // namespace vernier::observers
