// One device as CUDA sees it: its streams and the rules between them, its limits, and its sticky error.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "runtime/device/device.h"

namespace vernier::core {

class Context;

class Stream : public std::enable_shared_from_this<Stream> {
 public:
  Stream(Context& context, unsigned flags);

  Context& context() const { return context_; }
  unsigned flags() const { return flags_; }

  /// The one way in which work reaches a device.
  Result<device::Point> submit(device::Command command);
  Status synchronize();
  /// cudaErrorNotReady while there is work left.
  Status query();

 private:
  friend class Context;

  Context& context_;
  unsigned flags_;
  // Guarded by the context's mutex.
  std::unique_ptr<device::Queue> queue_;
  device::Point last_;
  bool listed_ = false;
};

/// Thread-safe, and never destroyed.
class Context {
 public:
  static constexpr size_t kDefaultStackBytes = 1024;

  Context(std::unique_ptr<device::Device> device, int ordinal);

  device::Device& device() const { return *device_; }
  int ordinal() const { return ordinal_; }
  const std::shared_ptr<Stream>& legacyStream() const { return legacy_; }

  /// Waits for the work of every stream, destroyed ones too.
  Status synchronize();
  /// To be called by whoever has learnt that work is finished. Shows its output, and makes its fault the sticky error.
  Status observe();
  Status stickyError() const;

  /// Keeps an object alive until all work that has been submitted so far is finished.
  void releaseWhenIdle(std::shared_ptr<const void> object);

  /// For this context's kernels, to the other's memory.
  Status setPeerAccess(const Context& peer, bool allowed);

  /// Clears the error, the flags and the limits. The device must be idle.
  void reset();

  std::atomic<unsigned> flags = 0;
  std::atomic<size_t> stackBytes = kDefaultStackBytes;
  std::atomic<size_t> printBytes = device::kDefaultPrintBytes;

 private:
  friend class Stream;
  using Points = std::vector<device::Point>;

  struct Retired {
    Points after;
    std::shared_ptr<const void> object;
  };

  Result<device::Point> submit(Stream& stream, device::Command command);
  /// The unfinished work of other streams that `stream` is implicitly behind, or of all streams for null.
  Points workAhead(const Stream* stream) const;
  Points unfinishedWork(const Stream* stream);
  Status waitFor(const Points& points);
  void forgetFinished();

  std::unique_ptr<device::Device> device_;
  int ordinal_;
  std::shared_ptr<Stream> legacy_;

  mutable std::mutex mutex_;
  /// The streams that may have work left. Being here keeps a destroyed stream alive.
  std::vector<std::shared_ptr<Stream>> busy_;
  std::vector<Retired> retired_;
  std::set<const Context*> peers_;
  std::atomic<bool> failed_ = false;
  Error sticky_;
};

}  // namespace vernier::core
