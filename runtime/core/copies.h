// Copies and fills, with CUDA's rules for what must be device memory and for when the caller has to wait.
#pragma once

#include "runtime/core/allocations.h"

namespace vernier::core {

/// One end of a copy, known to be in range.
struct Operand {
  enum class Kind : uint8_t { Pageable, HostVisible, Device };

  device::Rows rows;
  Kind kind = Kind::Device;
};

enum class End : uint8_t { Destination, Source };
enum class Blocking : uint8_t { Synchronous, Asynchronous };

/// Whether `kind` says that this end is on the device. Fails if `kind` is no direction at all.
Result<bool> namesDevice(cudaMemcpyKind kind, End end);

/// For an end that is an array or a symbol, and so certainly on the device.
Status checkDeviceEnd(cudaMemcpyKind kind, End end);

Result<Operand> findOperand(const Allocations& allocations, const void* pointer, size_t pitch, device::Extent extent,
                            cudaMemcpyKind kind, End end);

Status copy(Stream& stream, const Operand& to, const Operand& from, device::Extent extent, Blocking blocking);
Status fill(Stream& stream, const Operand& to, device::Extent extent, int value, Blocking blocking);

}  // namespace vernier::core
