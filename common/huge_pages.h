// For the processes of the compiler. All of it is in the header, since clang's plugin links no library of ours.
#pragma once

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdlib>
#include <initializer_list>

namespace vernier {

/// Asks for huge pages for the heap, which spares a compiler most of its page faults and a tenth of its time. It is
/// called while the process has one thread, and does nothing where the system declines or addresses are limited.
inline void useHugePages() {
  // Only addresses are taken. Beyond them the heap goes on in small pages.
  constexpr int kReservedBytes = 512 << 20;
  constexpr int kLargestInHeap = 32 << 20;
  constexpr int kUsualPadding = 128 << 10;
  for (const int resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY) return;
  }
  mallopt(M_MMAP_THRESHOLD, kLargestInHeap);
  mallopt(M_TRIM_THRESHOLD, 2 * kReservedBytes);
  mallopt(M_TOP_PAD, kReservedBytes);
  char* const oldEnd = static_cast<char*>(sbrk(0));
  void* volatile growth = std::malloc(kLargestInHeap / 2);
  madvise(oldEnd, static_cast<char*>(sbrk(0)) - oldEnd, MADV_HUGEPAGE);
  std::free(growth);
  mallopt(M_TOP_PAD, kUsualPadding);
}

}  // namespace vernier
