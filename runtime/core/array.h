// CUDA arrays, plain and mipmapped.
#pragma once

#include <atomic>
#include <memory>

#include "common/kernel_abi.h"
#include "runtime/core/copies.h"
#include "runtime/core/handle_table.h"
#include "runtime/interop_interface.h"

namespace vernier::core {

/// The pitch of rows that the runtime lays out itself is a multiple of this.
inline constexpr size_t kPitchAlignment = 256;

Status checkFormat(const cudaChannelFormatDesc& format);
inline size_t texelBytesOf(const cudaChannelFormatDesc& format) {
  return (format.x + format.y + format.z + format.w) / 8;
}

struct ArrayShape {
  cudaChannelFormatDesc format{};
  size_t width = 0;
  /// 0 for an array of one dimension.
  size_t height = 0;
  /// 0 for an array of one or two. Layers and faces count here too.
  size_t depth = 0;
  unsigned flags = 0;

  size_t texelBytes() const { return texelBytesOf(format); }
  size_t rowBytes() const { return width * texelBytes(); }
  size_t rows() const { return std::max<size_t>(height, 1); }
  size_t slices() const { return std::max<size_t>(depth, 1); }
  bool hasLayers() const { return (flags & (cudaArrayLayered | cudaArrayCubemap)) != 0; }

  Status check(const cudaDeviceProp& limits) const;
  unsigned mostLevels() const;
  ArrayShape atLevel(unsigned level) const;
};

class Array {
 public:
  enum class Owner : uint8_t { Application, MipmappedArray, GraphicsResource };

  static Result<std::shared_ptr<Array>> allocate(Context& context, Allocations& allocations, const ArrayShape& shape,
                                                 Owner owner = Owner::Application);
  /// The storage is tiled or else has these pitches.
  static Result<std::shared_ptr<Array>> over(Context& context, const ArrayShape& shape, interop::Storage storage,
                                             size_t pitch, size_t slicePitch, Owner owner);

  Context& context() const { return *context_; }
  const ArrayShape& shape() const { return shape_; }
  Owner owner() const { return owner_; }
  const interop::Storage& storage() const { return storage_; }
  /// Some of its slices, in the same storage.
  Result<std::shared_ptr<Array>> slices(size_t first, size_t count) const;

  abi::ImageDescriptor describe() const;
  /// Writes the array's descriptor there, now and whenever the array moves.
  void describeAt(const std::shared_ptr<device::Memory>& memory, size_t offset);
  /// Only while no work uses the array.
  Status moveTo(interop::Storage storage, size_t pitch, size_t slicePitch);

  /// The box at byte `x` of row `y` of slice `z`, as an end of a copy.
  Result<Operand> region(size_t x, size_t y, size_t z, device::Extent extent) const;

  /// Whether the address is in its storage, or is the handle of a surface or texture object over it.
  bool isKnownBy(const char* address);

 private:
  Context* context_ = nullptr;
  ArrayShape shape_;
  interop::Storage storage_;
  size_t pitch_ = 0;
  size_t slicePitch_ = 0;
  Owner owner_ = Owner::Application;
  /// Of a tiled array, for copies.
  std::shared_ptr<device::Memory> surface_;
  std::mutex mutex_;
  std::vector<std::pair<std::weak_ptr<device::Memory>, size_t>> descriptors_;
};

using ArrayTable = HandleTable<cudaArray_t, Array>;

/// An array that has a handle for as long as this lives.
class ListedArray {
 public:
  ListedArray(ArrayTable& table, const std::shared_ptr<Array>& listed)
      : array(listed), handle(table.add(listed, {})), table_(table) {}
  ListedArray(const ListedArray&) = delete;
  ListedArray& operator=(const ListedArray&) = delete;
  ~ListedArray() { std::ignore = table_.remove(handle); }

  const std::shared_ptr<Array> array;
  cudaArray* const handle;

 private:
  ArrayTable& table_;
};

struct MipmappedArray {
  Context& context() const { return levels.front()->array->context(); }

  std::vector<std::unique_ptr<ListedArray>> levels;
};

using MipmappedArrayTable = HandleTable<cudaMipmappedArray_t, MipmappedArray>;

}  // namespace vernier::core
