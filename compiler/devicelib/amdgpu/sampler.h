// What the back end tells the functions in sampler.cpp of each call.
#pragma once

#include <stdint.h>  // NOLINT(modernize-deprecated-headers): device code has no C++ library

namespace vernier {

/// What is known of whether the hardware can serve an object.
enum class Assurance : uint8_t {
  /// Nothing, so there is code to fall back on.
  None,
  /// It could serve all that were alive at the launch. The handle may still be null, or that of a later object.
  AllAtLaunch,
  /// The runtime has checked this very handle.
  ThisHandle,
};

}  // namespace vernier
