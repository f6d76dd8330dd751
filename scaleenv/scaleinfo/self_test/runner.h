// Runs the self-test's checks, each in a child process with a time limit, and prints the report.
#pragma once

#include <span>

namespace self_test {

/// Takes the arguments after --self-test, and returns the exit status.
int run(std::span<char*> arguments);

}  // namespace self_test
