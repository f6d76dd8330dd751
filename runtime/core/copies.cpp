#include "runtime/core/copies.h"

#include <cstring>

namespace vernier::core {
namespace {

using Kind = Operand::Kind;

/// An asynchronous copy may return only when pageable memory can be reused. Up to this size it takes a snapshot of the
/// source; past it, waiting costs less than copying twice.
constexpr size_t kLargestSnapshot = size_t{4} << 20;

const char* nameOf(End end) { return end == End::Source ? "source" : "destination"; }

Result<size_t> spannedBytes(size_t pitch, device::Extent extent) {
  if (extent.rowBytes > pitch)
    return fail(cudaErrorInvalidPitchValue, "rows of ", extent.rowBytes, " bytes do not fit a pitch of ", pitch);
  size_t bytes = 0;
  if (__builtin_mul_overflow(pitch, extent.height - 1, &bytes) ||
      __builtin_add_overflow(bytes, extent.rowBytes, &bytes)) {
    return fail(cudaErrorInvalidValue, extent.height, " rows with a pitch of ", pitch, " do not fit in memory");
  }
  return bytes;
}

void takeSnapshot(device::Copy& command) {
  const auto [rowBytes, height] = command.extent;
  auto snapshot = std::make_shared<std::vector<char>>(rowBytes * height);
  for (size_t row = 0; row < height; ++row) {
    std::memcpy(snapshot->data() + row * rowBytes, command.from.address + row * command.from.pitch, rowBytes);
  }
  command.from = {snapshot->data(), rowBytes, true};
  command.owner = std::move(snapshot);
}

Status submit(Stream& stream, device::Command command, bool wait) {
  const device::Point done = TRY(stream.submit(std::move(command)));
  if (!wait) return {};
  done.wait();
  return stream.context().observe();
}

}  // namespace

Result<bool> namesDevice(cudaMemcpyKind kind, End end) {
  if (static_cast<unsigned>(kind) > cudaMemcpyDefault)
    return fail(cudaErrorInvalidMemcpyDirection, static_cast<int>(kind), " is not a cudaMemcpyKind");
  return kind == cudaMemcpyDeviceToDevice ||
         kind == (end == End::Source ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice);
}

Status checkDeviceEnd(cudaMemcpyKind kind, End end) {
  if (TRY(namesDevice(kind, end)) || kind == cudaMemcpyDefault) return {};
  return fail(cudaErrorInvalidMemcpyDirection, "the ", nameOf(end),
              " is on the device, and the direction says that it is on the host");
}

Result<Operand> findOperand(const Allocations& allocations, const void* pointer, size_t pitch, device::Extent extent,
                            cudaMemcpyKind kind, End end) {
  const bool onDevice = TRY(namesDevice(kind, end));
  if (extent.empty()) return Operand();
  if (pointer == nullptr) return fail(cudaErrorInvalidValue, "the ", nameOf(end), " is null");
  const size_t bytes = TRY(spannedBytes(pitch, extent));

  const std::optional<Allocation> allocation = allocations.find(pointer);
  if (!allocation) {
    if (onDevice)
      return fail(cudaErrorInvalidValue, "the ", nameOf(end), " ", pointer,
                  " is not device memory, or it has been freed");
    return Operand{{static_cast<char*>(const_cast<void*>(pointer)), pitch, true}, Kind::Pageable};
  }
  TRY(allocation->checkRange(pointer, bytes));
  const bool hostVisible = allocation->isHostMemory() || allocation->origin == Origin::Managed;
  return Operand{{allocation->deviceAddress(pointer), pitch, false}, hostVisible ? Kind::HostVisible : Kind::Device};
}

Status copy(Stream& stream, const Operand& to, const Operand& from, device::Extent extent, Blocking blocking) {
  if (extent.empty()) return {};
  device::Copy command{to.rows, from.rows, extent, nullptr};
  // Even the synchronous calls do not wait for a copy that the host cannot see.
  bool wait = to.kind == Kind::Pageable ||
              (blocking == Blocking::Synchronous && (to.kind != Kind::Device || from.kind != Kind::Device));
  if (!wait && from.kind == Kind::Pageable) {
    wait = extent.rowBytes * extent.height > kLargestSnapshot;
    if (!wait) takeSnapshot(command);
  }
  return submit(stream, std::move(command), wait);
}

Status fill(Stream& stream, const Operand& to, device::Extent extent, int value, Blocking blocking) {
  if (extent.empty()) return {};
  return submit(stream, device::Fill{to.rows, extent, static_cast<uint8_t>(value)},
                blocking == Blocking::Synchronous && to.kind != Kind::Device);
}

}  // namespace vernier::core
