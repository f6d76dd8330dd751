#pragma once

#include <string>
#include <string_view>

namespace vernier::observers {

/// With its quotes. A byte that is not part of UTF-8 becomes U+FFFD.
std::string jsonString(std::string_view text);

}  // namespace vernier::observers
