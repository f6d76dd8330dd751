#pragma once

#include <dlfcn.h>

/// Replaces a library's function in every process that preloads the simulator.
#define INTERPOSE extern "C" [[gnu::visibility("default")]]

/// The function that was replaced.
#define ORIGINAL(name)                                                                          \
  ([] {                                                                                         \
    static auto* const original = reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name)); \
    return original;                                                                            \
  }())
