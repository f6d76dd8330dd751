// Host code from a container, loaded as a shared object.
#pragma once

#include "common/host_abi.h"
#include "runtime/device/device.h"

namespace vernier::device::host {

struct HostKernel final : Kernel {
  std::string name;
  const abi::HostKernel* code = nullptr;
  std::shared_ptr<const void> library;
  std::shared_ptr<const FaultSites> sites;
};

Result<std::unique_ptr<Module>> loadModule(const Container& container);

}  // namespace vernier::device::host
