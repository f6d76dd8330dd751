#pragma once

#include <string>

namespace vernier::device {

/// A symbol as it was written in the source.
std::string demangled(const std::string& symbol);

}  // namespace vernier::device
