// Printed records and faults, left in the host-visible abi::DeviceChannel.

#include "common/print_record.h"
#include "compiler/devicelib/amdgpu/hidden_arguments.h"
#include "compiler/devicelib/primitives.h"

using namespace vernier::abi;

/// Defined by the back end, and set by the loader.
EXPORT DeviceChannel* __vernier_channel;

namespace {

/// Not inlined: a kernel should not pay in code size for each call.
[[gnu::noinline]] int32_t appendRecord(PrintStream stream, const char* format, const char* arguments) {
  if (format == nullptr) return -1;
  PrintRecordWriter measured(nullptr, 0);
  const uint32_t count = measured.write(format, arguments);
  const uint32_t bytes = measured.bytes();

  DeviceChannel* channel = __vernier_channel;
  const uint64_t offset = __atomic_fetch_add(&channel->printedBytes, bytes, __ATOMIC_RELAXED);
  // A record that does not fit is dropped. The host sees that from the count, and clears the buffer after reading it.
  if (offset + bytes <= channel->printCapacity) {
    char* record = reinterpret_cast<char*>(channel + 1) + offset;
    PrintRecordWriter(record, bytes).write(format, arguments);
    auto* header = reinterpret_cast<PrintRecord*>(record);
    header->stream = stream;
    // The host may be reading, and takes a record with a size to be whole.
    __atomic_store_n(&header->bytes, bytes, __ATOMIC_RELEASE);
  }
  return static_cast<int32_t>(count);
}

}  // namespace

EXPORT int32_t __vernier_print(const char* format, const char* arguments) {
  return appendRecord(PrintStream::Output, format, arguments);
}

EXPORT void __vernier_assertion_failed(const char* expression, const char* file, uint32_t line, const char* function,
                                       uint32_t threadX, uint32_t threadY, uint32_t threadZ) {
  const AssertionArguments arguments{file,
                                     line,
                                     function,
                                     {__vernier_block_index(0), __vernier_block_index(1), __vernier_block_index(2)},
                                     {threadX, threadY, threadZ},
                                     expression};
  appendRecord(PrintStream::Error, kAssertionFormat, reinterpret_cast<const char*>(&arguments));
}

EXPORT void __vernier_fault(uint32_t fault) {
  uint64_t none = 0;
  const uint64_t word = packFault(static_cast<Fault>(fault), __vernier_block_index(0), __vernier_block_index(1),
                                  __vernier_block_index(2));
  uint64_t* first = &__vernier_channel->fault;
  if (__atomic_compare_exchange_n(first, &none, word, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
    __atomic_exchange_n(first - 1, hiddenArguments()->tag, __ATOMIC_RELAXED);
}
