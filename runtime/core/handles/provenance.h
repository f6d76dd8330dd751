// Which call made an object, and from where.
#pragma once

#include <cstdint>
#include <string>

namespace vernier::core {

struct Provenance {
  /// Of the API call that this thread is in. Finding the caller takes time, so only a check for errors gets it.
  static Provenance ofThisCall();

  /// As in "cudaMalloc at heat.cu:12 in main", with as much as the program's debug information tells.
  std::string describe() const;

  /// Null for an object that the runtime made for itself.
  const char* call = nullptr;
  uintptr_t caller = 0;
};

/// The name of the API call that this thread is in, or was in last.
inline thread_local const char* currentCall = nullptr;
/// The id that observers know that call by. It is 0 between calls, and while nothing observes them.
inline thread_local uint64_t currentCallId = 0;

inline bool isDriverCall(std::string_view call) { return call.starts_with("cu") && !call.starts_with("cuda"); }

/// As the application wrote it: cuda.h makes most names stand for ones with a version.
inline std::string_view publicName(std::string_view call) {
  return isDriverCall(call) ? call.substr(0, call.find('_')) : call;
}

}  // namespace vernier::core
