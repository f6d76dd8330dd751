#pragma once

#include <string>
#include <string_view>

namespace vernier::compiler::nvvm {

/// Rewrites what LLVM 7 wrote and today's LLVM cannot parse: `byval` and `sret` get the type that their pointer names.
/// Every line keeps its number.
std::string moderniseText(std::string_view text);

}  // namespace vernier::compiler::nvvm
