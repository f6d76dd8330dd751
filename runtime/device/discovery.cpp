#include "runtime/device/discovery.h"

#include <unistd.h>

#include <charconv>

#include "common/log.h"
#include "runtime/device/host/host_device.h"

namespace vernier::device {
namespace {

using Devices = std::vector<std::unique_ptr<Device>>;

std::string whyNoGpu() {
  if (access("/dev/kfd", F_OK) != 0) return "no AMD GPU was found (there is no /dev/kfd)";
  return "Vernier " VERNIER_VERSION " compiles for AMD GPUs but cannot run on them yet";
}

/// As in CUDA, the list ends at its first entry that names no device.
Devices keepVisible(Devices devices, const std::string& list) {
  Devices visible;
  for (const std::string& entry : splitList(list)) {
    size_t index = 0;
    const auto [end, problem] = std::from_chars(entry.data(), entry.data() + entry.size(), index);
    if (problem != std::errc() || index >= devices.size() || !devices[index]) break;
    visible.push_back(std::move(devices[index]));
  }
  return visible;
}

}  // namespace

Result<Devices> discoverDevices(const Settings& settings) {
  const bool hostAskedFor = settings.device == DeviceChoice::Host;
  if (settings.device == DeviceChoice::Amd) return fail(cudaErrorNoDevice, "SCALE_DEVICE is amd, and ", whyNoGpu());
  if (settings.requireDevice) {
    return fail(cudaErrorNoDevice, "SCALE_REQUIRE_DEVICE forbids the CPU, and ",
                hostAskedFor ? "SCALE_DEVICE is host" : whyNoGpu());
  }

  Devices devices;
  devices.push_back(host::createDevice(settings));
  if (settings.visibleDevices) {
    devices = keepVisible(std::move(devices), *settings.visibleDevices);
    if (devices.empty())
      return fail(cudaErrorNoDevice, "CUDA_VISIBLE_DEVICES is '", *settings.visibleDevices,
                  "', which hides every device");
  }
  if (!hostAskedFor) warn(whyNoGpu(), ", so kernels run on the CPU. SCALE_DEVICE=host turns this warning off.");
  return devices;
}

}  // namespace vernier::device
