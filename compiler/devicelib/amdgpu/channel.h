#pragma once

#include "compiler/devicelib/primitives.h"

/// Defined by the back end, and set by the loader.
EXPORT vernier::abi::DeviceChannel* __vernier_channel;

/// Read as a constant, the channel's address is scalar.
[[gnu::always_inline]] inline uint64_t channelAddress() {
  return *(const __attribute__((address_space(4))) uint64_t*)&__vernier_channel;
}

[[gnu::always_inline]] inline auto* channelPrefix() {
  return (__attribute__((address_space(1))) vernier::abi::ChannelPrefix*)channelAddress() - 1;
}

/// For the fields that do not change while kernels run.
[[gnu::always_inline]] inline const auto* constantChannelPrefix() {
  return (const __attribute__((address_space(4))) vernier::abi::ChannelPrefix*)channelAddress() - 1;
}
