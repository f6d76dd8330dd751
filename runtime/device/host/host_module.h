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
  std::span<const abi::HostVariant> generalVariants;
  /// As in PartingRules. What one launch learns serves all later ones. Fibers and gangs number the loops differently.
  mutable std::atomic<uint64_t> knownLoops = 0;
  mutable std::atomic<uint64_t> knownLoopsOfGangs = 0;
  std::shared_ptr<const void> library;
  std::shared_ptr<const FaultSites> sites;
};

Result<std::unique_ptr<Module>> loadModule(const Code& code);

}  // namespace vernier::device::host
