#include "runtime/observers/sanitizer/shadow.h"

#include <sys/mman.h>

#include <cstdlib>

#include "common/log.h"

namespace vernier::sanitizer {
namespace {

constexpr size_t kSmallestMapping = size_t{256} << 10;

void* obtain(size_t bytes) {
  if (bytes < kSmallestMapping) return std::calloc(bytes, 1);
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  madvise(pages, bytes, MADV_HUGEPAGE);
  return pages;
}

}  // namespace

ZeroedMemory::ZeroedMemory(size_t bytes) : bytes_(bytes), data_(obtain(bytes)) {
  if (data_ != nullptr) return;
  report("error", formatted("compute-sanitizer needs {} more bytes, and the system has none", bytes));
  std::abort();
}

ZeroedMemory::~ZeroedMemory() {
  if (bytes_ < kSmallestMapping) {
    std::free(data_);
  } else {
    munmap(data_, bytes_);
  }
}

}  // namespace vernier::sanitizer
