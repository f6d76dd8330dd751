// The lists of CUjit_option that go with loading and linking.
#pragma once

#include <chrono>

#include "runtime/driver/boundary.h"

namespace vernier::driver {

/// It points into the application's list of values, some of which are results.
class JitOptions {
 public:
  static Result<JitOptions> read(unsigned count, const CUjit_option* options, void** values);

  /// Runs a step, and writes its outcome to the logs. `success` is what the information log then says.
  Status logged(const std::string& success, auto step) {
    const auto start = std::chrono::steady_clock::now();
    Status status = step();
    elapsed_ += std::chrono::steady_clock::now() - start;
    writeResults(status.ok() ? success : "", status.ok() ? "" : status.error().message);
    return status;
  }

 private:
  struct Log {
    void write(std::string_view text) const;

    char* buffer = nullptr;
    /// The application gives the capacity here, and gets the length.
    void** size = nullptr;
    size_t capacity = 0;
  };

  void writeResults(std::string_view information, std::string_view error) const;

  Log information_;
  Log errors_;
  void** wallTime_ = nullptr;
  std::chrono::duration<float, std::milli> elapsed_{};
};

}  // namespace vernier::driver
