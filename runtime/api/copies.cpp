// Copies and fills. Each call names its two ends and the rectangle between them, and core does the rest.

#include "runtime/core/copies.h"

#include "common/arithmetic.h"
#include "runtime/api/boundary.h"

using namespace vernier;
using namespace vernier::api;
using core::Blocking;
using core::End;
using core::Operand;
using device::Extent;

namespace {

struct Pointer {
  const void* address;
  size_t pitch;
};

struct Symbol {
  const void* shadow;
  size_t offset;
};

struct ArrayPlace {
  cudaArray_const_t array;
  size_t x;
  size_t y;
};

/// The stream of an asynchronous call. A synchronous one has none, and uses the default stream.
using Queueing = std::optional<cudaStream_t>;
constexpr Queueing kSynchronous = std::nullopt;

Blocking blockingOf(Queueing stream) { return stream ? Blocking::Asynchronous : Blocking::Synchronous; }

Result<Operand> resolve(Pointer place, Extent extent, cudaMemcpyKind kind, End end) {
  return core::findOperand(runtime().allocations, place.address, place.pitch, extent, kind, end);
}

Result<Operand> resolve(Symbol place, Extent extent, cudaMemcpyKind kind, End end) {
  const std::span<char> variable = TRY(runtime().programs.variable(runtime().currentContext(), place.shadow));
  TRY(core::checkDeviceEnd(kind, end));
  if (!fitsWithin(place.offset, extent.rowBytes, variable.size())) {
    return fail(cudaErrorInvalidValue, extent.rowBytes, " bytes at offset ", place.offset, " do not fit a variable of ",
                variable.size(), " bytes");
  }
  return Operand{{variable.data() + place.offset, extent.rowBytes, false}, Operand::Kind::Device};
}

Result<Operand> resolve(ArrayPlace place, Extent extent, cudaMemcpyKind kind, End end) {
  TRY(core::checkDeviceEnd(kind, end));
  return TRY(runtime().arrays.find(const_cast<cudaArray_t>(place.array)))->region(place.x, place.y, extent);
}

Status copyBetween(auto to, auto from, Extent extent, cudaMemcpyKind kind, Queueing stream) {
  const std::shared_ptr<core::Stream> on = TRY(runtime().stream(stream.value_or(nullptr)));
  const Operand destination = TRY(resolve(to, extent, kind, End::Destination));
  const Operand source = TRY(resolve(from, extent, kind, End::Source));
  return core::copy(*on, destination, source, extent, blockingOf(stream));
}

cudaError_t copyCall(const char* name, auto to, auto from, Extent extent, cudaMemcpyKind kind, Queueing stream) {
  return apiCall(name, [&](Context&) { return copyBetween(to, from, extent, kind, stream); });
}

cudaError_t fillCall(const char* name, Pointer to, Extent extent, int value, Queueing stream) {
  return apiCall(name, [&](Context&) -> Status {
    const std::shared_ptr<core::Stream> on = TRY(runtime().stream(stream.value_or(nullptr)));
    return core::fill(*on, TRY(resolve(to, extent, cudaMemcpyDeviceToDevice, End::Destination)), extent, value,
                      blockingOf(stream));
  });
}

/// The older array copies take a run of bytes that wraps from row to row: part of a row, whole rows, and another part.
cudaError_t wrappingCopyCall(const char* name, ArrayPlace place, const void* linear, size_t bytes, cudaMemcpyKind kind,
                             End arrayEnd) {
  return apiCall(name, [&](Context&) -> Status {
    const core::ArrayShape shape = TRY(runtime().arrays.find(const_cast<cudaArray_t>(place.array)))->shape();
    const size_t rowBytes = shape.rowBytes();
    if (place.x >= rowBytes || place.y >= shape.rows() ||
        !fitsWithin(place.y * rowBytes + place.x, bytes, shape.rows() * rowBytes)) {
      return fail(cudaErrorInvalidValue, bytes, " bytes, from byte ", place.x, " of row ", place.y,
                  ", do not fit an array with ", shape.rows(), " rows of ", rowBytes, " bytes");
    }
    TRY(resolve(Pointer{linear, bytes}, {bytes}, kind, arrayEnd == End::Source ? End::Destination : End::Source));

    for (size_t done = 0; done < bytes;) {
      const size_t left = bytes - done;
      const Extent part = place.x == 0 && left >= rowBytes ? Extent{rowBytes, left / rowBytes}
                                                           : Extent{std::min(left, rowBytes - place.x)};
      const Pointer other{static_cast<const char*>(linear) + done, rowBytes};
      TRY(arrayEnd == End::Source ? copyBetween(other, place, part, kind, kSynchronous)
                                  : copyBetween(place, other, part, kind, kSynchronous));
      done += part.rowBytes * part.height;
      place = {place.array, 0, place.y + part.height};
    }
    return {};
  });
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copyCall(__func__, Pointer{to, bytes}, Pointer{from, bytes}, {bytes}, kind, kSynchronous);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copyCall(__func__, Pointer{to, bytes}, Pointer{from, bytes}, {bytes}, kind, stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t rowBytes, size_t height,
                         cudaMemcpyKind kind) {
  return copyCall(__func__, Pointer{to, toPitch}, Pointer{from, fromPitch}, {rowBytes, height}, kind, kSynchronous);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t rowBytes,
                              size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return copyCall(__func__, Pointer{to, toPitch}, Pointer{from, fromPitch}, {rowBytes, height}, kind, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return copyCall(__func__, Symbol{symbol, offset}, Pointer{from, bytes}, {bytes}, kind, kSynchronous);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return copyCall(__func__, Symbol{symbol, offset}, Pointer{from, bytes}, {bytes}, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return copyCall(__func__, Pointer{to, bytes}, Symbol{symbol, offset}, {bytes}, kind, kSynchronous);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return copyCall(__func__, Pointer{to, bytes}, Symbol{symbol, offset}, {bytes}, kind, stream);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t rowBytes,
                                size_t height, cudaMemcpyKind kind) {
  return copyCall(__func__, ArrayPlace{to, x, y}, Pointer{from, pitch}, {rowBytes, height}, kind, kSynchronous);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                     size_t rowBytes, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return copyCall(__func__, ArrayPlace{to, x, y}, Pointer{from, pitch}, {rowBytes, height}, kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t rowBytes,
                                  size_t height, cudaMemcpyKind kind) {
  return copyCall(__func__, Pointer{to, pitch}, ArrayPlace{from, x, y}, {rowBytes, height}, kind, kSynchronous);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                                       size_t rowBytes, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return copyCall(__func__, Pointer{to, pitch}, ArrayPlace{from, x, y}, {rowBytes, height}, kind, stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from, size_t fromX,
                                     size_t fromY, size_t rowBytes, size_t height, cudaMemcpyKind kind) {
  return copyCall(__func__, ArrayPlace{to, toX, toY}, ArrayPlace{from, fromX, fromY}, {rowBytes, height}, kind,
                  kSynchronous);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return wrappingCopyCall(__func__, {to, x, y}, from, bytes, kind, End::Destination);
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return wrappingCopyCall(__func__, {from, x, y}, to, bytes, kind, End::Source);
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return fillCall(__func__, {to, bytes}, {bytes}, value, kSynchronous);
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return fillCall(__func__, {to, bytes}, {bytes}, value, stream);
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t rowBytes, size_t height) {
  return fillCall(__func__, {to, pitch}, {rowBytes, height}, value, kSynchronous);
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t rowBytes, size_t height, cudaStream_t stream) {
  return fillCall(__func__, {to, pitch}, {rowBytes, height}, value, stream);
}
