// The kernels' copy of planes that the CPU can map and a GPU cannot reach.
#pragma once

#include "interop/baseline.h"
#include "interop/staging.h"

namespace vernier::interop::dmabuf {

/// Owns each plane's mapping, copy and baseline. It always has a baseline, and so writes to a DMABUF only the bytes
/// that kernels have changed. A camera may be filling the others. One thread at a time may call it.
class CopiedPlanes final : public Mirror {
 public:
  /// It adds what it copies to the count.
  explicit CopiedPlanes(uint64_t& copiedBytes) : copiedBytes_(copiedBytes) {}

  /// `mapped` is the plane as the CPU sees it in the DMABUF, which has to stay open. Returns the copy.
  Result<Storage> add(int fd, Storage mapped, const Importer& importer);

  bool isOnHost() const override { return true; }
  Status remember() override { return {}; }
  void forget() override {}
  bool hasChanged() const override;
  Status reconcile() override;

 private:
  struct Plane {
    std::span<char> copy() const { return {staging.data, mapped.bytes}; }

    int fd;
    Storage mapped;
    Staging staging;
    Baseline baseline;
  };

  uint64_t& copiedBytes_;
  std::vector<Plane> planes_;
};

}  // namespace vernier::interop::dmabuf
