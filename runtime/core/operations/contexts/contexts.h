// The lives of primary and created contexts, and each thread's stack of them.
#pragma once

#include <cuda.h>

#include "runtime/core/contexts/context.h"

namespace vernier::core {

CUcontext handleOf(const Context& context);
Result<Context*> findContext(CUcontext handle);
/// The same, but null is the current context.
Result<Context*> findContextOrCurrent(CUcontext handle);

/// They have the same values in both APIs.
Status setContextFlags(Context& context, unsigned flags);
Status synchronizeContext(Context& context);
/// These two take null for the current context.
Result<uint64_t> getContextId(CUcontext handle);
Result<unsigned> getContextApiVersion(CUcontext handle);

Result<CUcontext> retainPrimaryContext(int device);
/// The last release resets it, unless the runtime API has used it.
Status releasePrimaryContext(int device);
Status resetPrimaryContext(int device);

struct PrimaryContextState {
  unsigned flags;
  bool isActive;
};

Result<PrimaryContextState> getPrimaryContextState(int device);

/// Also pushes it. `options` may be null.
Result<CUcontext> createContext(int device, unsigned flags, const CUctxCreateParams* options);
Status destroyContext(CUcontext handle);
/// Takes a reference to it. Giving up the last one destroys the context.
Result<CUcontext> attachContext(Context& context, unsigned flags);
Status detachContext(CUcontext handle);

Status pushContext(CUcontext handle);
Result<CUcontext> popContext();
/// Replaces the top of the stack, or for null pops it.
Status setCurrentContext(CUcontext handle);
/// Null if there is none.
CUcontext getCurrentContext();

}  // namespace vernier::core
