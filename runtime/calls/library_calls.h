// What the faces of the libraries that need no device share. Their calls set no last error and never throw.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>

#include "common/log.h"
#include "runtime/calls/entry_point.h"

namespace vernier::calls {

inline constexpr std::pair kLibraryVersion{CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10};

/// With which an application can cancel a compile.
struct FlowCallback {
  int (*function)(void*, void*) = nullptr;
  void* payload = nullptr;

  bool cancels() const { return function != nullptr && function(payload, nullptr) == 1; }
};

/// For the calls that fill a buffer whose size another call has told.
inline Status copyOut(std::string_view bytes, void* to) {
  if (to == nullptr && !bytes.empty()) return nullResult();
  std::ranges::copy(bytes, static_cast<char*>(to));
  return {};
}

/// What a library returns for the failures that come from the entry point, or from the core.
template <typename Code>
struct GeneralCodes {
  Code nullArgument;
  Code outOfMemory;
  Code other;
};

/// A library's own codes overlap the runtime's, so an Error holds them with this added.
inline constexpr int kLibraryCodes = 1 << 20;

template <typename... Values>
Error failInLibrary(int code, Format<Values...> format, const Values&... values) {
  return Error{kLibraryCodes + code, formatted(format, values...)};
}

template <typename Code>
Code leaveLibraryCall(const observers::Call& call, const Status& status, const GeneralCodes<Code>& general) {
  if (call.isObserved()) runExitHook(call, status);
  if (status.ok()) return Code{};
  const Error& error = status.error();
  if (error.code >= kLibraryCodes) return static_cast<Code>(error.code - kLibraryCodes);
  if (error.code == cudaErrorInvalidValue) return general.nullArgument;
  if (error.code == cudaErrorMemoryAllocation) return general.outOfMemory;
  // The library has no code that says what is wrong, and no last error to ask.
  warn("{}: {}", call.info.name, error.message);
  return general.other;
}

}  // namespace vernier::calls
