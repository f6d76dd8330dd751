#include "runtime/core/virtual_memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "common/arithmetic.h"
#include "common/kept_descriptor.h"
#include "common/shared_file.h"
#include "runtime/core/handle_table.h"

namespace vernier::core {
namespace {

constexpr int kReserving = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

Status checkMultiple(const char* what, size_t value) {
  if (value % VirtualMemory::kGranularity == 0) return {};
  return fail(cudaErrorInvalidValue, what, " ", value, " is not a multiple of ", VirtualMemory::kGranularity);
}

Status checkSize(size_t bytes) {
  return bytes == 0 ? fail(cudaErrorInvalidValue, "the size is 0") : checkMultiple("the size", bytes);
}

Error refused(const char* action, size_t bytes) {
  return fail(cudaErrorMemoryAllocation, "cannot ", action, " ", bytes, " bytes: ", lastSystemError());
}

}  // namespace

Result<char*> VirtualMemory::reserve(size_t bytes, size_t alignment, char* wish) {
  TRY(checkSize(bytes));
  if (std::popcount(alignment) > 1)
    return fail(cudaErrorInvalidValue, "the alignment ", alignment, " is not a power of two");
  alignment = std::max(alignment, kGranularity);
  // Room to align in would spoil a wish for the range just before another.
  void* whole = wish != nullptr && reinterpret_cast<uintptr_t>(wish) % alignment == 0
                    ? mmap(wish, bytes, PROT_NONE, kReserving | MAP_FIXED_NOREPLACE, -1, 0)
                    : MAP_FAILED;
  char* start = static_cast<char*>(whole);
  if (whole == MAP_FAILED) {
    whole = mmap(nullptr, fitsWithin(alignment, bytes, SIZE_MAX) ? bytes + alignment : SIZE_MAX, PROT_NONE, kReserving,
                 -1, 0);
    if (whole == MAP_FAILED) return refused("reserve", bytes);
    start = reinterpret_cast<char*>(roundUp(reinterpret_cast<uintptr_t>(whole), alignment));
    const size_t before = start - static_cast<char*>(whole);
    if (before != 0) munmap(whole, before);
    munmap(start + bytes, alignment - before);
  }
  const std::lock_guard lock(mutex_);
  reservations_[start] = bytes;
  return start;
}

Status VirtualMemory::free(char* start, size_t bytes) {
  const std::lock_guard lock(mutex_);
  const auto found = reservations_.find(start);
  if (found == reservations_.end() || found->second != bytes)
    return fail(cudaErrorInvalidValue, bytes, " bytes at ", static_cast<void*>(start),
                " are not one whole reservation");
  if (const auto first = mappings_.lower_bound(start); first != mappings_.lower_bound(start + bytes))
    return fail(cudaErrorInvalidValue, static_cast<const void*>(first->first), " is still mapped");
  munmap(start, bytes);
  reservations_.erase(found);
  return {};
}

uintptr_t VirtualMemory::add(Pages pages) {
  const uintptr_t handle = pages.handle = nextHandle();
  const std::lock_guard lock(mutex_);
  pages_[handle] = std::make_shared<Pages>(std::move(pages));
  return handle;
}

Result<uintptr_t> VirtualMemory::create(Context& context, size_t bytes, bool isExportable) {
  TRY(checkSize(bytes));
  if (const size_t left = context.device().freeBytes(); bytes > left)
    return fail(cudaErrorMemoryAllocation, bytes, " bytes were asked for, and ", left, " are free");
  OwnedFd file = TRY(createSharedFile(""));
  if (ftruncate(file.get(), bytes) != 0) return refused("allocate", bytes);
  return add({&context, std::move(file), bytes, isExportable});
}

Result<uintptr_t> VirtualMemory::import(Context& context, int fd) {
  OwnedFd file = keepDescriptor(fd);
  struct stat status{};
  // A file that could shrink would take the pages from under a mapping.
  if (const int seals = fcntl(file.get(), F_GET_SEALS);
      seals < 0 || (seals & F_SEAL_SHRINK) == 0 || fstat(file.get(), &status) != 0)
    return fail(cudaErrorInvalidValue, "file descriptor ", fd, " is not one from cuMemExportToShareableHandle");
  return add({&context, std::move(file), static_cast<size_t>(status.st_size), true});
}

Result<uintptr_t> VirtualMemory::retain(const char* pointer) {
  const std::lock_guard lock(mutex_);
  const std::shared_ptr<Pages> found = TRY(mappingAt(pointer)).pages;
  ++found->references;
  pages_[found->handle] = found;
  return found->handle;
}

Status VirtualMemory::release(uintptr_t handle) {
  const std::lock_guard lock(mutex_);
  if (--TRY(pages(handle))->references == 0) pages_.erase(handle);
  return {};
}

Result<std::shared_ptr<VirtualMemory::Pages>> VirtualMemory::pages(uintptr_t handle) const {
  const std::lock_guard lock(mutex_);
  if (const auto found = pages_.find(handle); found != pages_.end()) return found->second;
  return fail(cudaErrorInvalidValue, "0x", std::hex, handle, " is not a handle of memory, or it has been released");
}

Status VirtualMemory::checkReserved(char* start, size_t bytes) const {
  if (const auto after = reservations_.upper_bound(start); after != reservations_.begin()) {
    const auto [first, size] = *std::prev(after);
    if (fitsWithin(start - first, bytes, size)) return {};
  }
  return fail(cudaErrorInvalidValue, bytes, " bytes at ", static_cast<void*>(start), " do not lie in one reservation");
}

Status VirtualMemory::map(char* start, size_t bytes, size_t offset, uintptr_t handle) {
  TRY(checkSize(bytes));
  TRY(checkMultiple("the address", reinterpret_cast<uintptr_t>(start)));
  TRY(checkMultiple("the offset", offset));
  const std::lock_guard lock(mutex_);
  TRY(checkReserved(start, bytes));
  std::shared_ptr<Pages> mapped = TRY(pages(handle));
  if (!fitsWithin(offset, bytes, mapped->bytes))
    return fail(cudaErrorInvalidValue, bytes, " bytes at offset ", offset, " do not fit memory of ", mapped->bytes,
                " bytes");
  if (mappingAt(start).ok() || mappings_.lower_bound(start) != mappings_.lower_bound(start + bytes))
    return fail(cudaErrorInvalidValue, "some of the ", bytes, " bytes at ", static_cast<void*>(start),
                " are mapped already");
  if (mmap(start, bytes, PROT_NONE, MAP_SHARED | MAP_FIXED, mapped->file.get(), offset) == MAP_FAILED)
    return refused("map", bytes);
  mappings_[start] = {start, bytes, std::move(mapped)};
  return {};
}

Result<std::vector<VirtualMemory::Mapping*>> VirtualMemory::wholeMappings(char* start, size_t bytes) {
  TRY(checkSize(bytes));
  std::vector<Mapping*> found;
  for (size_t done = 0; done < bytes; done += found.back()->bytes) {
    const auto next = mappings_.find(start + done);
    if (next == mappings_.end() || next->second.bytes > bytes - done)
      return fail(cudaErrorInvalidValue, bytes, " bytes at ", static_cast<void*>(start),
                  " are not made of whole mappings");
    found.push_back(&next->second);
  }
  return found;
}

Status VirtualMemory::unmap(char* start, size_t bytes) {
  const std::lock_guard lock(mutex_);
  const std::vector<Mapping*> found = TRY(wholeMappings(start, bytes));
  if (mmap(start, bytes, PROT_NONE, kReserving | MAP_FIXED, -1, 0) == MAP_FAILED) return refused("unmap", bytes);
  mappings_.erase(mappings_.lower_bound(start), mappings_.lower_bound(start + bytes));
  publish({start, bytes});
  return {};
}

Status VirtualMemory::setAccess(char* start, size_t bytes, cudaMemAccessFlags access) {
  static_assert(cudaMemAccessFlagsProtRead == PROT_READ && cudaMemAccessFlagsProtReadWrite == (PROT_READ | PROT_WRITE));
  const std::lock_guard lock(mutex_);
  const std::vector<Mapping*> found = TRY(wholeMappings(start, bytes));
  if (mprotect(start, bytes, access) != 0) return refused("protect", bytes);
  for (Mapping* mapping : found) mapping->access = access;
  publish({start, bytes});
  return {};
}

/// Neighbours with equal access count as one allocation, since a copy may run from one into the next.
void VirtualMemory::publish(std::span<char> changed) {
  const char* start = changed.data();
  const char* end = start + changed.size();
  for (auto next = published_.upper_bound(end); next != published_.begin();) {
    const auto [first, bytes] = *--next;
    if (first + bytes < changed.data()) break;
    start = std::min(start, first);
    end = std::max(end, first + bytes);
    allocations_.take(first);
    next = published_.erase(next);
  }
  for (auto next = mappings_.lower_bound(start), last = mappings_.lower_bound(end); next != last;) {
    const Mapping& first = next->second;
    size_t bytes = 0;
    for (; next != last && next->first == first.start + bytes && next->second.access == first.access; ++next)
      bytes += next->second.bytes;
    if (first.access == cudaMemAccessFlagsProtNone) continue;
    allocations_.add({.context = first.pages->context,
                      .origin = Origin::Virtual,
                      .address = first.start,
                      .bytes = bytes,
                      .memory = nullptr,
                      .isReadOnly = first.access == cudaMemAccessFlagsProtRead});
    published_[first.start] = bytes;
  }
}

Result<VirtualMemory::Mapping> VirtualMemory::mappingAt(const char* pointer) const {
  const std::lock_guard lock(mutex_);
  if (const auto after = mappings_.upper_bound(pointer); after != mappings_.begin()) {
    if (const Mapping& before = std::prev(after)->second; pointer < before.start + before.bytes) return before;
  }
  return fail(cudaErrorInvalidValue, static_cast<const void*>(pointer), " is not in a mapping of cuMemMap");
}

}  // namespace vernier::core
