// Host code from a container, loaded as a shared object.
#pragma once

#include <atomic>
#include <span>

#include "common/abi/host_abi.h"
#include "runtime/device/device.h"

namespace vernier::device::host {

struct HostKernel final : Kernel {
  const abi::HostKernel* code = nullptr;
  /// From `code`, where its version has them.
  bool needsLockstep = false;
  std::span<const abi::HostOverlap> overlaps;
  /// As in PartingRules. What one launch learns serves all later ones.
  mutable std::atomic<uint64_t> knownLoops = 0;
  std::shared_ptr<const void> library;
  std::shared_ptr<const FaultSites> sites;
};

Result<std::unique_ptr<Module>> loadModule(const Code& code);

}  // namespace vernier::device::host
