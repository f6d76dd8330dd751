#include "runtime/observers/timeline/trace_file.h"

#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cstring>

#include "common/arithmetic.h"
#include "common/system/kept_descriptor.h"

namespace vernier::observers {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kEmptyArray = "[]\n";
constexpr size_t kPageBytes = 4096;
constexpr size_t kWindowBytes = size_t{256} << 10;

Error cannotWriteTo(const fs::path& path, const std::string& reason) {
  return failure("cannot write the trace to '{}': {}", path.native(), reason);
}

/// No descriptor if the file is another process's.
Result<OwnedFd> take(const fs::path& path, bool mayOverwrite) {
  const OwnedFd file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, DEFFILEMODE));
  if (!file.valid()) return cannotWriteTo(path, lastSystemError());
  // Some network file systems have no locks.
  const bool isLocked = flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  struct stat status{};
  if (fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) return cannotWriteTo(path, "it is not a plain file");
  const bool isUsed = std::cmp_greater(status.st_size, kEmptyArray.size());
  return isLocked || (isUsed && !mayOverwrite) ? OwnedFd() : keepDescriptor(file.get());
}

/// As in trace.1234.json, and then trace.1234.2.json for a program that this process has become by exec.
fs::path pathBeside(const fs::path& path, unsigned attempt) {
  const std::string number = attempt == 1 ? "" : formatted(".{}", attempt);
  return fs::path(path).replace_extension(formatted(".{}{}{}", getpid(), number, path.extension().native()));
}

}  // namespace

Result<std::unique_ptr<TraceFile>> TraceFile::create(const fs::path& path, Claim claim) {
  fs::path chosen = path;
  OwnedFd file = claim == Claim::Beside ? OwnedFd() : TRY(take(path, claim == Claim::Overwrite));
  for (unsigned attempt = 1; !file.valid(); ++attempt) {
    chosen = pathBeside(path, attempt);
    file = TRY(take(chosen, false));
  }
  auto created = std::make_unique<TraceFile>(std::move(file), std::move(chosen));
  TRY(created->clear());
  TRY(created->makeRoom(0));
  return created;
}

Error TraceFile::cannotWrite() const { return cannotWriteTo(path_, lastSystemError()); }

void TraceFile::unmap() {
  if (window_ != nullptr) munmap(std::exchange(window_, nullptr), size_ - windowStart_);
}

Status TraceFile::clear() {
  unmap();
  if (ftruncate(file_.get(), 0) != 0 || pwrite(file_.get(), kEmptyArray.data(), kEmptyArray.size(), 0) < 0)
    return cannotWrite();
  size_ = kEmptyArray.size();
  end_ = kEmptyArray.find(']');
  return {};
}

/// The blanks are really written, so that a full disk is an error here and not a SIGBUS later.
Status TraceFile::makeRoom(size_t bytes) {
  static const std::string& kBlanks = *new std::string(kWindowBytes, ' ');
  unmap();
  const uint64_t wanted = roundUp(std::max(size_, end_ + bytes + kPageBytes), kWindowBytes);
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && wanted > limit.rlim_cur)
    return cannotWriteTo(path_, "it would pass the limit on the size of files");
  while (size_ < wanted) {
    const ssize_t written = TEMP_FAILURE_RETRY(
        pwrite(file_.get(), kBlanks.data(), std::min(wanted - size_, kBlanks.size()), static_cast<off_t>(size_)));
    if (written <= 0) return cannotWrite();
    size_ += written;
  }
  windowStart_ = end_ - end_ % kPageBytes;
  void* mapped = mmap(nullptr, size_ - windowStart_, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(),
                      static_cast<off_t>(windowStart_));
  if (mapped == MAP_FAILED) return cannotWrite();
  window_ = static_cast<char*>(mapped);
  // It only saves a fault for each page.
  madvise(window_, size_ - windowStart_, MADV_POPULATE_WRITE);
  return {};
}

Result<uint64_t> TraceFile::append(std::string_view events) {
  const size_t bytes = events.size() + std::strlen(",\n]\n");
  if (window_ == nullptr || end_ + bytes > size_) TRY(makeRoom(bytes));
  // The old bracket goes last, so that the array never holds a part of an event.
  char* bracket = window_ + (end_ - windowStart_);
  std::memcpy(bracket + 2, events.data(), events.size());
  bracket[2 + events.size()] = ']';
  bracket[3 + events.size()] = '\n';
  std::atomic_signal_fence(std::memory_order_seq_cst);
  *bracket = end_ == kEmptyArray.find(']') ? ' ' : ',';
  return end_ += 2 + events.size();
}

void TraceFile::overwrite(uint64_t offset, std::string_view text) {
  if (window_ != nullptr && offset >= windowStart_) {
    text.copy(window_ + (offset - windowStart_), text.size());
  } else {
    std::ignore = pwrite(file_.get(), text.data(), text.size(), static_cast<off_t>(offset));
  }
}

void TraceFile::trim() {
  unmap();
  if (const uint64_t needed = end_ + std::strlen("]\n"); ftruncate(file_.get(), static_cast<off_t>(needed)) == 0)
    size_ = needed;
}

}  // namespace vernier::observers
