#include "runtime/device/symbols.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace vernier::device {

std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> text(
      __cxxabiv1::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : symbol;
}

}  // namespace vernier::device
