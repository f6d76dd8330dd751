// What `scaleenv --profile` prints: where the time went, and what to do about the worst of it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "runtime/core/graphics/exchange.h"

namespace vernier::observers {

/// Keeps a total for each kind of work, so it does not grow with the length of the run. One thread at a time may call
/// it.
class Summary {
 public:
  void addKernel(std::string_view name, const device::KernelPath& path, int64_t nanoseconds);
  /// Fills too. `isStaged` tells that the copy passed through a buffer of the runtime's.
  void addCopy(std::string_view name, bool isStaged, uint64_t bytes, int64_t nanoseconds);
  void addExchange(const core::Exchange& exchange, int64_t nanoseconds);
  void addCompile(int64_t nanoseconds) { compiles_.add(nanoseconds); }

  /// Empty if nothing has been added.
  std::string text() const;

  struct Total {
    void add(int64_t time, uint64_t moved = 0);

    uint64_t count = 0;
    int64_t nanoseconds = 0;
    uint64_t bytes = 0;
  };

 private:
  struct Advice {
    /// The time that it is about.
    int64_t nanoseconds;
    std::string text;
  };

  /// A name, a path or route, and the reason for that.
  using Key = std::tuple<std::string, std::string, std::string>;
  using Totals = std::map<Key, Total, std::less<>>;

  static Total& totalOf(Totals& totals, std::string_view name, std::string_view way, std::string_view reason);
  static std::string table(std::string_view title, const Totals& totals);
  std::vector<Advice> advice() const;

  Totals kernels_;
  Totals copies_;
  /// These count the maps, and the time and bytes of all exchanges.
  Totals shared_;
  Total compiles_;
};

}  // namespace vernier::observers
