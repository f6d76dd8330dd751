// The runtime's part of compute-sanitizer. docs/sanitizer.md describes how it works.
#pragma once

#include "runtime/observers/observer.h"

namespace vernier::observers {

using ErrorNamer = const char* (*)(cudaError_t);

/// Null unless the process runs under compute-sanitizer. The first call also hangs it on the hooks for memory and for
/// queues, and so has to come before the runtime starts.
Observer* sanitizerIfAsked(ErrorNamer nameOf);

}  // namespace vernier::observers
