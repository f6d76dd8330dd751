// The file of a trace. Events go straight into a shared mapping of it, so the system has them however the process ends.
#pragma once

#include <string>
#include <string_view>

#include "common/system/files.h"

namespace vernier::observers {

/// Owns the file, its lock and a window on its end. The file is a JSON array at all times, with blanks after it that
/// later events go into. One thread at a time may call it.
class TraceFile {
 public:
  enum class Claim : uint8_t { Overwrite, IfUnused, Beside };

  /// Where the claim rules the path out, or a running process has it, the name gets this process's id.
  static Result<std::unique_ptr<TraceFile>> create(const std::filesystem::path& path, Claim claim);

  TraceFile(OwnedFd file, std::filesystem::path path) : file_(std::move(file)), path_(std::move(path)) {}
  TraceFile(const TraceFile&) = delete;
  TraceFile& operator=(const TraceFile&) = delete;
  ~TraceFile() { unmap(); }

  /// Leaves an array with no events.
  Status clear();
  /// Takes one or more elements of the array. Returns the offset just after them.
  Result<uint64_t> append(std::string_view events);
  /// Replaces as many bytes of an earlier event.
  void overwrite(uint64_t offset, std::string_view text);
  /// Cuts off the blanks.
  void trim();

 private:
  Status makeRoom(size_t bytes);
  Error cannotWrite() const;
  void unmap();

  OwnedFd file_;
  std::filesystem::path path_;
  char* window_ = nullptr;
  uint64_t windowStart_ = 0;
  uint64_t size_ = 0;
  /// Where the closing bracket is.
  uint64_t end_ = 0;
};

}  // namespace vernier::observers
