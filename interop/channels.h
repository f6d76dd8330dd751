#pragma once

#include <driver_types.h>

namespace vernier::interop {

/// A texel of one, two or four channels that are all alike.
constexpr cudaChannelFormatDesc equalChannels(int count, int bits, cudaChannelFormatKind kind) {
  return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 2 ? bits : 0, kind};
}

}  // namespace vernier::interop
