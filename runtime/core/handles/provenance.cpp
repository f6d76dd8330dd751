#include "runtime/core/handles/provenance.h"

#include <backtrace.h>
#include <dlfcn.h>
#include <unwind.h>

#include "common/sanitizer/session.h"
#include "common/settings.h"
#include "runtime/device/symbols.h"

namespace vernier::core {
namespace {

Dl_info objectAt(uintptr_t address) {
  Dl_info object{};
  dladdr(reinterpret_cast<void*>(address), &object);
  return object;
}

_Unwind_Reason_Code stopOutsideRuntime(_Unwind_Context* frame, void* caller) {
  static const void* const runtime = objectAt(reinterpret_cast<uintptr_t>(&objectAt)).dli_fbase;
  // The return address may be on the next line.
  const uintptr_t call = _Unwind_GetIP(frame) - 1;
  dl_find_object object{};
  if (_dl_find_object(reinterpret_cast<void*>(call), &object) == 0 && object.dlfo_map_start == runtime)
    return _URC_NO_REASON;
  *static_cast<uintptr_t*>(caller) = call;
  return _URC_END_OF_STACK;
}

struct Place {
  std::string line;
  std::string function;
};

/// Gets the innermost inlined function first.
int noteLine(void* place, uintptr_t /*address*/, const char* file, int line, const char* /*function*/) {
  if (file == nullptr || std::string_view(file).ends_with("/cuda_runtime.h")) return 0;
  static_cast<Place*>(place)->line = formatted("{}:{}", file, line);
  return 1;
}

void noteFunction(void* place, uintptr_t /*address*/, const char* symbol, uintptr_t /*start*/, uintptr_t /*size*/) {
  if (symbol != nullptr) static_cast<Place*>(place)->function = device::demangled(symbol);
}

void ignoreProblem(void* /*place*/, const char* /*message*/, int /*number*/) {}

}  // namespace

Provenance Provenance::ofThisCall() {
  Provenance provenance{currentCall};
  if ((processSettings().ok() && processSettings()->detectLeaks) || sanitizer::currentSession() != nullptr)
    _Unwind_Backtrace(stopOutsideRuntime, &provenance.caller);
  return provenance;
}

std::string Provenance::describe() const {
  if (caller == 0) return std::string(publicName(call));
  static backtrace_state* const symbols = backtrace_create_state(nullptr, 1, ignoreProblem, nullptr);
  Place place;
  backtrace_pcinfo(symbols, caller, noteLine, ignoreProblem, &place);
  backtrace_syminfo(symbols, caller, noteFunction, ignoreProblem, &place);
  if (place.line.empty()) {
    const Dl_info object = objectAt(caller);
    place.line = formatted("{}+0x{:x}", object.dli_fname != nullptr ? object.dli_fname : "an unloaded library",
                           caller - reinterpret_cast<uintptr_t>(object.dli_fbase));
  }
  return formatted("{} at {}{}{}", publicName(call), place.line, place.function.empty() ? "" : " in ", place.function);
}

}  // namespace vernier::core
