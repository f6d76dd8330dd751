#include "runtime/device/amd/reports.h"

#include <algorithm>
#include <cstring>
#include <thread>

#include "common/arithmetic.h"
#include "common/log.h"
#include "runtime/device/printing.h"

namespace vernier::device::amd {
namespace {

constexpr std::chrono::seconds kPatienceAfterFault{2};
constexpr std::chrono::seconds kPatienceForRecord{5};
constexpr std::chrono::milliseconds kPatienceForDetail{50};

template <typename T>
T loadShared(const T& word) {
  return __atomic_load_n(&word, __ATOMIC_ACQUIRE);
}

}  // namespace

Status Reports::replaceChannel() {
  // With room for the mark that ends a full channel.
  const size_t bytes = abi::kChannelPrefixBytes + sizeof(abi::DeviceChannel) + printBytes_ + sizeof(abi::PrintRecord);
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

Status Reports::expectPrinting() {
  const std::lock_guard lock(mutex_);
  return poller_.start();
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

bool Reports::Channel::isFull() const { return loadShared(header().printedBytes) > header().printCapacity; }

/// Kernels may be printing meanwhile. A record is whole once it has a size.
void Reports::Channel::printWholeRecords() {
  const uint64_t start = flushed;
  for (uint32_t bytes = 0; (bytes = loadShared(nextSize())) != 0 && bytes != abi::DeviceChannel::kEndOfRecords &&
                           fitsWithin(flushed, bytes, header().printCapacity);) {
    flushed += bytes;
    stalledSince.reset();
  }
  printRecords({records() + start, flushed - start});
  std::memset(records() + start, 0, flushed - start);
}

void Reports::Channel::startAgain() {
  nextSize() = 0;
  flushed = 0;
  stalledSince.reset();
  __atomic_store_n(&header().printedBytes, 0, __ATOMIC_SEQ_CST);
}

void Reports::flush(Channel& channel) {
  if (channel.previous) flush(*channel.previous);
  abi::DeviceChannel& header = channel.header();
  uint64_t claimed = loadShared(header.printedBytes);
  if (claimed == 0) return;
  channel.printWholeRecords();
  if (loadShared(channel.nextSize()) == abi::DeviceChannel::kEndOfRecords) {
    channel.startAgain();
  } else if (channel.flushed == claimed) {
    if (__atomic_compare_exchange_n(&header.printedBytes, &claimed, 0, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
      channel.flushed = 0;
  } else if (claimed > header.printCapacity) {
    skipLostRecords(channel);
  }
}

/// A record that was dropped looks like one that is still being written, so this has to wait for quiet. That may never
/// come if other kernels are waiting for room, so a long time counts too.
void Reports::skipLostRecords(Channel& channel) {
  const auto now = std::chrono::steady_clock::now();
  if (!channel.stalledSince) channel.stalledSince = now;
  const bool isOverdue = mayLoseRecords_ && now - *channel.stalledSince >= kPatienceForRecord;
  if (!isOverdue && !queues_.areIdle()) return;
  channel.printWholeRecords();
  if (loadShared(channel.nextSize()) != abi::DeviceChannel::kEndOfRecords && !std::exchange(warnedOfLoss_, true)) {
    warn("kernels printed more than ", channel.header().printCapacity,
         " bytes, and the rest is lost; rebuild the program, or raise cudaLimitPrintfFifoSize");
  }
  channel.startAgain();
}

bool Reports::flushIfFull() {
  const Channel* channel = latest_;
  while (channel != nullptr && !channel->isFull()) channel = channel->previous.get();
  if (channel == nullptr) return false;
  const std::lock_guard lock(mutex_);
  flush(*owned_);
  return true;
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
