#pragma once

#include <link.h>

#include "scaleenv/redirect/bare.h"

namespace vernier::redirect {

/// With an auditor, glibc sizes each thread's static storage before it has seen the program's libraries. One that needs
/// much of it, such as jemalloc or GCC's libtsan, would then fail to load. So the process starts again, before any of
/// its code has run, with a tunable that reserves the room.
class StaticTls {
 public:
  /// Takes the tunable back out of the environment, so that children do not inherit it.
  void begin(const Start& start);
  /// For the program and then each library that it starts with. Does not return if the process starts again.
  void makeRoomFor(const link_map& object);

 private:
  bool canStartAgain() const;
  void startAgain() const;

  Start start_;
  size_t reserved_ = 0;
  size_t needed_ = 0;
  bool programUsesLibrariesVariables_ = false;
};

}  // namespace vernier::redirect
