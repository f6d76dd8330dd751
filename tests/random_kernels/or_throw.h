#pragma once

#include <stdexcept>

namespace vernier::random_kernels {

/// The value of a Result. Its error ends the whole run, from whichever job meets it.
template <typename Result>
auto orThrow(Result&& result) {
  if (!result.ok()) throw std::runtime_error(result.error().message);
  return result.take();
}

}  // namespace vernier::random_kernels
