#include "runtime/device/host/variants.h"

#include <algorithm>
#include <cstring>

#include "runtime/device/host_path.h"

namespace vernier::device::host {
namespace {

/// With fewer, the cores would get a few blocks each, and most lanes none.
constexpr uint64_t kFewestSingleThreads = 256;

bool mayUse(abi::HostIsa isa, HostPathChoice choice) {
  const HostPathChoice usable = usableHostPath(choice);
  return (isa == abi::HostIsa::Avx2 && usable != HostPathChoice::Scalar) ||
         (isa == abi::HostIsa::Avx512 && usable == HostPathChoice::Auto);
}

bool fillsFewerLanesThanAlongX(const abi::HostVariant& variant, const Launch& launch) {
  const auto threadsAlong = [&](unsigned axis) { return uint64_t{launch.block[axis]} * launch.grid[axis]; };
  return threadsAlong(abi::laneAxisOf(variant.joined)) < std::min<uint64_t>(variant.lanes, threadsAlong(0));
}

bool fits(const abi::HostVariant& variant, const Dimensions& block, const Dimensions& grid) {
  if (variant.layout == abi::GangLayout::SingleThreads) {
    return block == Dimensions{1, 1, 1} && grid[0] >= variant.lanes / 2 &&
           uint64_t{grid[0]} * grid[1] * grid[2] >= kFewestSingleThreads;
  }
  if (variant.layout == abi::GangLayout::Linear || block[0] % variant.lanes == 0) return true;
  // A gang that stands for a warp cannot be cut short at the end of a row.
  return variant.layout == abi::GangLayout::Rows && (variant.lanes < abi::kWarpSize || block[1] * block[2] == 1);
}

}  // namespace

Dimensions asSeenBy(const abi::HostVariant* variant, Dimensions dimensions) {
  if (variant != nullptr) std::swap(dimensions[0], dimensions[abi::laneAxisOf(variant->joined)]);
  return dimensions;
}

const abi::HostVariant* chooseVariant(std::span<const abi::HostVariant> variants, const Launch& launch,
                                      HostPathChoice choice) {
  const abi::HostVariant* last = nullptr;
  for (const abi::HostVariant& variant : variants) {
    if (!mayUse(variant.isa, choice) ||
        !fits(variant, asSeenBy(&variant, launch.block), asSeenBy(&variant, launch.grid)))
      continue;
    if (!fillsFewerLanesThanAlongX(variant, launch)) return &variant;
    last = &variant;
  }
  return last;
}

bool parametersOverlap(std::span<const abi::HostOverlap> overlaps, const Launch& launch) {
  const uint32_t threads = launch.block[0] * launch.block[1] * launch.block[2];
  if (threads == 1 || (launch.grid != Dimensions{1, 1, 1} && threads > abi::kWarpSize)) return false;
  const auto pointerAt = [&](uint32_t offset) {
    uint64_t address = 0;
    std::memcpy(&address, &launch.parameters[offset], sizeof address);
    return address;
  };
  return std::ranges::any_of(overlaps, [&](const abi::HostOverlap& overlap) {
    const auto [low, high] = std::minmax({pointerAt(overlap.first), pointerAt(overlap.second)});
    return low != 0 && (low == high ? overlap.mattersIfEqual != 0 : high - low < overlap.reach);
  });
}

}  // namespace vernier::device::host
