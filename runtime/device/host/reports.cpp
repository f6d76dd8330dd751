#include "runtime/device/host/reports.h"

#include <cstring>

#include "runtime/device/printing.h"

namespace vernier::device::host {
namespace {

/// Output waits for a synchronisation, as in CUDA. Past this much it is written early, where CUDA would lose it.
constexpr size_t kMostHeldBytes = size_t{16} << 20;

}  // namespace

int32_t Reports::print(abi::PrintStream stream, const char* format, const char* arguments) {
  if (format == nullptr) return -1;
  abi::PrintRecordWriter measured(nullptr, 0);
  const uint32_t count = measured.write(format, arguments);
  const abi::PrintRecord header{measured.bytes(), stream};

  const std::lock_guard lock(mutex_);
  records_.resize(records_.size() + header.bytes);
  char* record = records_.data() + records_.size() - header.bytes;
  std::memcpy(record, &header, sizeof header);
  abi::PrintRecordWriter(record, header.bytes).write(format, arguments);
  if (records_.size() > kMostHeldBytes) printRecords(std::exchange(records_, {}));
  return static_cast<int32_t>(count);
}

void Reports::flushPrinted() {
  const std::lock_guard lock(mutex_);
  printRecords(std::exchange(records_, {}));
}

void Reports::setFault(Error fault) {
  const std::lock_guard lock(mutex_);
  if (faulted_) return;
  fault_ = std::move(fault);
  faulted_ = true;
}

std::optional<Error> Reports::fault() const {
  if (!faulted()) return std::nullopt;
  const std::lock_guard lock(mutex_);
  return fault_;
}

}  // namespace vernier::device::host
