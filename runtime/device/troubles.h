// The usual reasons why a program is slow, or does not run, on this machine.
#pragma once

#include <optional>
#include <vector>

#include "common/result.h"

namespace vernier::device {

struct Trouble {
  std::string problem;
  std::string remedy;
};

/// `whyNoGpu` and `started` are what the search for devices gave.
std::vector<Trouble> findTroubles(const std::optional<Error>& whyNoGpu, const Status& started);

}  // namespace vernier::device
