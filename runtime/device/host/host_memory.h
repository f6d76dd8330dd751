// The host device's memory: the application's allocations, and the workers' own.
#pragma once

#include <atomic>
#include <memory>

#include "runtime/device/device.h"

namespace vernier::device::host {

/// Address space that is given pages only where it is touched.
class Mapping {
 public:
  enum class Place : uint8_t { Anywhere, Below2GiB };

  explicit Mapping(Place place = Place::Anywhere) : place_(place) {}
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() { release(); }

  /// Growing loses the contents.
  Status reserve(size_t bytes);
  char* data() const { return data_; }

 private:
  void release();

  Place place_;
  char* data_ = nullptr;
  size_t bytes_ = 0;
};

/// Hands out zeroed memory, up to as much as the machine has.
class Heap {
 public:
  Heap();

  size_t totalBytes() const { return totalBytes_; }
  size_t freeBytes() const { return totalBytes_ - std::min<size_t>(usedBytes_, totalBytes_); }
  Result<std::unique_ptr<Memory>> allocate(size_t bytes);
  /// Moves an allocation's pages, at the same address, into a file that the kernel can make a DMABUF of.
  static Result<ExportedMemory> exportDmabuf(Memory& memory);

 private:
  class Block;

  size_t totalBytes_;
  std::atomic<size_t> usedBytes_ = 0;
};

}  // namespace vernier::device::host
