// The place at which observers learn of the compiles that a running program needs.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

namespace vernier::device {

/// One that has just ended, well or badly.
struct Compile {
  std::string_view source;
  /// Which part of the source it was for.
  std::string_view subject;
  std::string_view target;
  /// As `hostTime` has it.
  int64_t start;
  bool isFromCache = false;
};

/// Runs on the thread that has waited for the compile.
using CompileHook = void (*)(const Compile&);

/// Null while nothing observes.
inline constinit std::atomic<CompileHook> compileHook = nullptr;

inline void tellOfCompile(const Compile& compile) {
  if (const CompileHook hook = compileHook; hook != nullptr) hook(compile);
}

}  // namespace vernier::device
