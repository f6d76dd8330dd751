#include "runtime/device/host/warp_exchange.h"

#include "runtime/device/host/warp_order.h"

namespace vernier::device::host {

uint32_t WarpExchange::complete(uint32_t lanes, uint32_t living) {
  const uint32_t before = waiting_;
  forEachLane(lanes & waiting_, [&](uint32_t lane) {
    const uint32_t members = (requests_[lane].mask & living) | 1U << lane;
    if ((members & ~waiting_) == 0 && exchangeValues(requests_[lane], members)) waiting_ &= ~members;
  });
  return before & ~waiting_;
}

bool WarpExchange::exchangeValues(const Request& request, uint32_t members) {
  bool alike = true;
  uint32_t votes = 0;
  forEachLane(members, [&](uint32_t lane) {
    alike = alike && requests_[lane].operation == request.operation && requests_[lane].mask == request.mask;
    votes |= (requests_[lane].value != 0 ? 1U : 0U) << lane;
  });
  if (!alike) return false;
  forEachLane(members, [&](uint32_t lane) {
    const uint32_t source = requests_[lane].sourceLane % abi::kWarpSize;
    results_[lane] = request.operation == Operation::Ballot
                         ? votes & request.mask
                         : requests_[(members >> source & 1) != 0 ? source : lane].value;
  });
  return true;
}

}  // namespace vernier::device::host
