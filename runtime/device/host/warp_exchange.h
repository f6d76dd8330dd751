// The shuffles and votes that the lanes of one warp wait at, on the general path.
#pragma once

#include <array>
#include <cstdint>

#include "common/abi/kernel_abi.h"

namespace vernier::device::host {

/// An operation is complete when each living lane of its mask waits at one of the same kind, with the same mask. Where
/// in the program they wait does not matter.
class WarpExchange {
 public:
  enum class Operation : uint8_t { Shuffle, Ballot };

  struct Request {
    Operation operation = Operation::Shuffle;
    uint32_t mask = 0;
    uint32_t value = 0;
    uint32_t sourceLane = 0;
  };

  void clear() { waiting_ = 0; }
  void join(uint32_t lane, const Request& request) {
    requests_[lane] = request;
    waiting_ |= 1U << lane;
  }

  /// Completes those of these lanes' operations that nobody is missing from. Returns the lanes that now have a result.
  uint32_t complete(uint32_t lanes, uint32_t living);

  uint32_t waiting() const { return waiting_; }
  const std::array<uint32_t, abi::kWarpSize>& results() const { return results_; }

 private:
  bool exchangeValues(const Request& request, uint32_t members);

  uint32_t waiting_ = 0;
  std::array<Request, abi::kWarpSize> requests_{};
  std::array<uint32_t, abi::kWarpSize> results_{};
};

}  // namespace vernier::device::host
