// What kernels tell the host through their abi::DeviceChannel: printed records, and the first fault.
#pragma once

#include <set>

#include "common/print_record.h"
#include "runtime/device/amd/fault_table.h"
#include "runtime/device/amd/hardware_queues.h"
#include "runtime/device/amd/poller.h"

namespace vernier::device::amd {

/// Thread-safe.
class Reports {
 public:
  Reports(Platform& platform, HardwareQueues& queues) : platform_(platform), queues_(queues) {}

  /// Points a module's variable at the channel, and keeps it so until `disconnect`.
  Status connect(char* variable);
  void disconnect(char* variable);
  /// From now on, empties a channel whenever it is full, since kernels wait for that.
  Status expectPrinting();
  /// Code of kernel ABI 3 and before drops the records that do not fit.
  void expectLostRecords() { mayLoseRecords_ = true; }
  Status reservePrinted(size_t bytes);
  void flushPrinted();

  /// The number by which a launch of this kernel is known in a fault.
  uint64_t tagFor(const std::string& kernel, const std::shared_ptr<const FaultSites>& sites);

  bool faulted() const;
  std::optional<Error> fault() const;
  /// For work that failed after it had been accepted.
  void setFault(Error fault);
  void clearFault();
  /// For those who wait. The other threads of a kernel that has faulted may never end, and are stopped after a while.
  void stopIfStuck();

 private:
  struct Channel {
    abi::DeviceChannel& header() const {
      return *reinterpret_cast<abi::DeviceChannel*>(memory->address() + abi::kChannelPrefixBytes);
    }
    uint64_t& detail() const { return *reinterpret_cast<uint64_t*>(memory->address()); }
    char* records() const { return reinterpret_cast<char*>(&header() + 1); }
    /// The size of the first record that has not been written out.
    uint32_t& nextSize() const { return reinterpret_cast<abi::PrintRecord*>(records() + flushed)->bytes; }
    bool isFull() const;
    void printWholeRecords();
    void startAgain();

    std::unique_ptr<Memory> memory;
    /// How far the records have been written out.
    uint64_t flushed = 0;
    /// Since when it has been full, with the next record unfinished.
    std::optional<std::chrono::steady_clock::time_point> stalledSince;
    /// A channel that has been replaced by a larger one stays, for the kernels that were running then.
    std::unique_ptr<Channel> previous;
  };

  Status replaceChannel();
  Status point(char* variable) const;
  void flush(Channel& channel);
  void skipLostRecords(Channel& channel);
  bool flushIfFull();
  const Channel* faultedChannel() const;
  FaultTable::Report read(const Channel& channel) const;

  Platform& platform_;
  HardwareQueues& queues_;

  mutable std::mutex mutex_;
  size_t printBytes_ = kDefaultPrintBytes;
  std::unique_ptr<Channel> owned_;
  /// The same, to be read without the lock.
  std::atomic<const Channel*> latest_ = nullptr;
  std::set<char*> variables_;
  FaultTable table_;
  bool printedAssertion_ = false;
  bool warnedOfLoss_ = false;

  std::atomic<bool> mayLoseRecords_ = false;
  std::atomic<bool> failed_ = false;
  Error failure_;
  std::optional<std::chrono::steady_clock::time_point> stuckSince_;
  Poller poller_{[this] { return flushIfFull(); }};
};

}  // namespace vernier::device::amd
