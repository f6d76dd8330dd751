#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/device/device.h"

namespace vernier::core {

class Context;
class Stream;

/// The part of a context that runs work: the order between its streams, the waits for them, and its sticky error. It
/// owns the legacy default stream, and keeps alive what unfinished work uses. Any thread may call it.
class StreamGroup {
 public:
  StreamGroup(Context& context, std::shared_ptr<device::Device> device);

  /// For the parts above. Streams only pass it on.
  Context& context() const { return context_; }
  device::Device& device() const { return *device_; }
  const std::shared_ptr<Stream>& legacyStream() const { return legacy_; }

  /// In the way that the policy names, or else the flags.
  void wait(const device::Point& point, cudaSynchronizationPolicy policy = cudaSyncPolicyAuto) const;
  /// Waits for the work of every stream, destroyed ones too.
  Status synchronize();
  /// To be called by whoever has learnt that work is finished. Shows its output, and makes its fault the sticky error.
  Status observe();
  Status stickyError() const;
  /// Has the device look at what is finished, unless that would mean any wait.
  void noticeFinishedWork();

  /// Holds the later work of one stream back until that of all streams so far is finished.
  Status putBehindAll(Stream& stream);
  /// Holds the later work of every stream back, new ones too, until the point is reached.
  Status holdBackAll(const device::Point& point);

  /// Keeps an object alive until all work that has been submitted so far is finished, and `elsewhere` is reached.
  void releaseWhenIdle(std::shared_ptr<const void> object, device::Point elsewhere = {});

  /// Runs a copy or a fill of the runtime's own in an internal stream, and waits for it.
  Status runNow(device::Command command);

  /// Those of cudaSetDeviceFlags.
  std::atomic<unsigned> flags = 0;

 protected:
  /// Clears the error, the flags and the legacy stream's attributes. The device must be idle.
  void resetStreams();
  const std::shared_ptr<device::Device>& sharedDevice() const { return device_; }

 private:
  friend class Stream;
  using Points = std::vector<device::Point>;

  struct Retired {
    Points after;
    std::shared_ptr<const void> object;
  };

  /// What a wait for the stream has to wait for, or for null a wait for all streams.
  Points unfinishedWork(const Stream* stream);
  Status waitFor(const Points& points, cudaSynchronizationPolicy policy = cudaSyncPolicyAuto);

  // These need the mutex.
  Status listAsBusy(Stream& stream);
  /// The unfinished work of other streams that `stream` is implicitly behind, or of all streams for null.
  Points workAhead(const Stream* stream) const;
  void forgetFinished();

  Context& context_;
  std::shared_ptr<device::Device> device_;
  std::shared_ptr<Stream> legacy_;

  mutable std::mutex mutex_;
  /// The streams that may have work left. Being here keeps a destroyed stream alive.
  std::vector<std::shared_ptr<Stream>> busy_;
  /// What a stream has to wait for when it becomes busy.
  Points awaitedByAll_;
  std::vector<Retired> retired_;
  std::atomic<bool> failed_ = false;
  Error sticky_;
};

}  // namespace vernier::core
