// What this process has mapped.
#pragma once

#include <cstddef>
#include <optional>

namespace vernier {

/// How many bytes can be read from this address on without a fault. Nothing if the system does not tell.
std::optional<size_t> readableBytesAt(const void* start);

}  // namespace vernier
