#include "runtime/device/amd/reports.h"

#include <algorithm>
#include <cstring>
#include <thread>

#include "common/arithmetic.h"
#include "common/log.h"
#include "common/print_record.h"
#include "runtime/device/printing.h"

namespace vernier::device::amd {
namespace {

constexpr std::chrono::seconds kPatienceAfterFault{2};
constexpr std::chrono::milliseconds kPatienceForDetail{50};

template <typename T>
T loadShared(const T& word) {
  return __atomic_load_n(&word, __ATOMIC_ACQUIRE);
}

}  // namespace

Status Reports::replaceChannel() {
  const size_t bytes = abi::kChannelPrefixBytes + sizeof(abi::DeviceChannel) + printBytes_;
  auto channel = std::make_unique<Channel>();
  channel->memory = TRY(platform_.pinned.allocate(bytes));
  std::memset(channel->memory->address(), 0, bytes);
  channel->header().printCapacity = printBytes_;
  channel->previous = std::move(owned_);
  owned_ = std::move(channel);
  latest_ = owned_.get();
  for (char* variable : variables_) TRY(point(variable));
  return {};
}

Status Reports::point(char* variable) const {
  return platform_.runUnlessLost([variable, channel = &owned_->header()] {
    return check(rocr.memory_copy(variable, static_cast<const void*>(&channel), sizeof(void*)),
                 "set a module's variable");
  });
}

Status Reports::connect(char* variable) {
  const std::lock_guard lock(mutex_);
  if (!owned_) TRY(replaceChannel());
  TRY(point(variable));
  variables_.insert(variable);
  return {};
}

void Reports::disconnect(char* variable) {
  const std::lock_guard lock(mutex_);
  variables_.erase(variable);
}

Status Reports::reservePrinted(size_t bytes) {
  if (bytes > platform_.pinned.totalBytes())
    return fail(cudaErrorMemoryAllocation, "a printf buffer of ", bytes, " bytes does not fit in memory");
  const std::lock_guard lock(mutex_);
  if (bytes <= printBytes_) return {};
  const size_t before = std::exchange(printBytes_, bytes);
  const Status status = replaceChannel();
  if (!status.ok()) printBytes_ = before;
  return status;
}

void Reports::flushPrinted() {
  const std::lock_guard lock(mutex_);
  if (owned_) flush(*owned_);
  const Channel* channel = faultedChannel();
  if (channel != nullptr && !std::exchange(printedAssertion_, true)) read(*channel).printAssertion();
}

/// Kernels may be printing meanwhile. A record is whole once it has a size.
void Reports::flush(Channel& channel) {
  if (channel.previous) flush(*channel.previous);
  abi::DeviceChannel& header = channel.header();
  uint64_t claimed = loadShared(header.printedBytes);
  if (claimed == 0) return;

  const auto printWholeRecords = [&] {
    const uint64_t start = channel.flushed;
    while (fitsWithin(channel.flushed, sizeof(abi::PrintRecord), header.printCapacity)) {
      const uint32_t bytes =
          loadShared(reinterpret_cast<abi::PrintRecord*>(channel.records() + channel.flushed)->bytes);
      if (bytes == 0 || !fitsWithin(channel.flushed, bytes, header.printCapacity)) break;
      channel.flushed += bytes;
    }
    printRecords({channel.records() + start, channel.flushed - start});
    std::memset(channel.records() + start, 0, channel.flushed - start);
  };
  printWholeRecords();
  if (channel.flushed == claimed) {
    if (__atomic_compare_exchange_n(&header.printedBytes, &claimed, 0, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
      channel.flushed = 0;
  } else if (claimed > header.printCapacity) {
    if (!std::exchange(warnedOfLoss_, true))
      warn("kernels printed more than ", header.printCapacity,
           " bytes, and the rest is lost; raise cudaLimitPrintfFifoSize");
    // A record that was dropped looks like one that is still being written, so this has to wait for quiet.
    queues_.ifIdle([&] {
      printWholeRecords();
      channel.flushed = header.printedBytes = 0;
    });
  }
}

uint64_t Reports::tagFor(const std::string& kernel, const std::shared_ptr<const FaultSites>& sites) {
  const std::lock_guard lock(mutex_);
  return table_.tagFor(kernel, sites);
}

const Reports::Channel* Reports::faultedChannel() const {
  const Channel* channel = latest_;
  while (channel != nullptr && loadShared(channel->header().fault) == 0) channel = channel->previous.get();
  return channel;
}

FaultTable::Report Reports::read(const Channel& channel) const {
  // The second word comes just after the first, except from the oldest code.
  const auto end = std::chrono::steady_clock::now() + kPatienceForDetail;
  while (loadShared(channel.detail()) == 0 && std::chrono::steady_clock::now() < end) std::this_thread::yield();
  return table_.read(loadShared(channel.header().fault), loadShared(channel.detail()));
}

bool Reports::faulted() const { return failed_ || platform_.isLost() || faultedChannel() != nullptr; }

std::optional<Error> Reports::fault() const {
  if (!faulted()) return std::nullopt;
  const std::lock_guard lock(mutex_);
  if (failed_) return failure_;
  // First, since a kernel that goes on after a failed assertion may well go on to a memory fault.
  const Channel* channel = faultedChannel();
  if (channel == nullptr) return platform_.loss();
  return read(*channel).describe();
}

void Reports::setFault(Error fault) {
  const std::lock_guard lock(mutex_);
  if (faulted()) return;
  failure_ = std::move(fault);
  failed_ = true;
}

void Reports::clearFault() {
  const std::lock_guard lock(mutex_);
  failed_ = printedAssertion_ = false;
  stuckSince_.reset();
  for (const Channel* channel = owned_.get(); channel != nullptr; channel = channel->previous.get())
    channel->header().fault = channel->detail() = 0;
}

void Reports::stopIfStuck() {
  const std::optional<Error> cause = faultedChannel() != nullptr ? fault() : std::nullopt;
  if (!cause) return;
  const std::lock_guard lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (!stuckSince_) stuckSince_ = now;
  if (now - *stuckSince_ < kPatienceAfterFault || platform_.isLost()) return;
  queues_.stop();
  platform_.lose(*cause);
}

}  // namespace vernier::device::amd
