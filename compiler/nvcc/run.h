#pragma once

#include <string>
#include <vector>

namespace vernier::compiler {

/// Does all that the program does with these arguments, and returns its exit status.
int runNvcc(const std::vector<std::string>& arguments);

}  // namespace vernier::compiler
