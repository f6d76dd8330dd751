// A kernel's statements in a row, so that each thread of the reference needs only a position.
#pragma once

#include "tests/random_kernels/program.h"

namespace vernier::random_kernels {

struct Step {
  enum class Action : uint8_t {
    /// Carry out the statement, which holds no others.
    Do,
    /// Go to the target unless the statement's condition holds.
    Test,
    Jump,
    /// Jump, and let other lanes go first.
    Retry,
  };

  Action action;
  const Statement* statement;
  size_t target = 0;
};

/// The steps keep the order of the text and point into `body`. A thread has exited when it is past the last.
std::vector<Step> stepsOf(const Statements& body);

}  // namespace vernier::random_kernels
