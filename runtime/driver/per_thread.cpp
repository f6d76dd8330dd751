// The entry points of code that was compiled with --default-stream per-thread. For them, stream 0 is the thread's own.

#include <cuda_gl_interop.h>

#include "runtime/driver/older_calls.h"

namespace {

using vernier::core::Runtime;

template <auto kCall>
struct PerThread;

template <typename Code, typename... Arguments, Code (*kCall)(Arguments...)>
struct PerThread<kCall> {
  static Code call(Arguments... arguments) {
    struct Scope {
      Scope() { Runtime::defaultStreamIsPerThread = true; }
      ~Scope() { Runtime::defaultStreamIsPerThread = false; }
    } const scope;
    return kCall(arguments...);
  }
};

}  // namespace

// An indirect function can be given its code without its parameters being spelled out.
#define PER_THREAD(NAME, ALIAS)                                                                        \
  extern "C" void* vernierResolve_##NAME() { return reinterpret_cast<void*>(&PerThread<NAME>::call); } \
  extern "C" __attribute__((visibility("default"), ifunc("vernierResolve_" #NAME))) void ALIAS();
#include "per_thread_calls.def"
