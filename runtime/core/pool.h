// A memory pool. What a stream frees is kept, for that stream at once and for others when its work has come that far.
#pragma once

#include "runtime/core/allocations.h"

namespace vernier::core {

/// Thread-safe.
class Pool : public std::enable_shared_from_this<Pool> {
 public:
  Pool(Context& context, const cudaMemPoolProps& given, bool imported = false)
      : properties(given), isImported(imported), context_(context) {}
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  Context& context() const { return context_; }

  Result<char*> allocate(Allocations& allocations, const Stream& stream, size_t bytes);
  /// Takes back an allocation that nothing uses after `point`, which is in the stream of that id.
  void release(const Allocation& allocation, device::Point point, uint64_t stream);
  /// Gives up unused memory until no more than this is reserved, if it can.
  void trimTo(size_t bytes);
  void trimToThreshold() { trimTo(releaseThreshold); }

  Status setAccess(Context& user, cudaMemAccessFlags flags);
  cudaMemAccessFlags access(const Context& user) const;

  const cudaMemPoolProps properties;
  /// Such a pool only names another process's.
  const bool isImported;
  std::atomic<uint64_t> releaseThreshold = 0;
  /// By cudaMemPoolAttr, less one. Only opportunistic reuse is ever practised.
  std::array<std::atomic<int>, 3> reusePolicies{1, 1, 1};
  Gauge used;
  Gauge reserved;

 private:
  struct Spare {
    std::shared_ptr<device::Memory> memory;
    device::Point freedAt;
    uint64_t stream;
  };

  std::shared_ptr<device::Memory> takeSpare(size_t size, const Stream& stream);

  Context& context_;
  mutable std::mutex mutex_;
  std::multimap<size_t, Spare> spares_;
  std::map<const Context*, cudaMemAccessFlags> access_;
};

}  // namespace vernier::core
