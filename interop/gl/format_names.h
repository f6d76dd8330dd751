#pragma once

#include <string>

namespace vernier::interop::gl {

/// Of an internal format that may be refused, for a message. Any other is given by its number.
std::string nameOfFormat(unsigned internalFormat);

}  // namespace vernier::interop::gl
