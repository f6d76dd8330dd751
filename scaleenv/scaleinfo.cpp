// Lists the devices that a CUDA program would see.

#include <scale.h>

#include <cstdio>
#include <string_view>

namespace {

constexpr const char* kUsage =
    "Usage: scaleinfo [--help | --version]\n\nLists the devices that a CUDA program would see.\n";

cudaError_t listDevices() {
  int count = 0;
  cudaError_t error = cudaGetDeviceCount(&count);
  for (int device = 0; device < count && error == cudaSuccess; ++device) {
    cudaDeviceProp properties{};
    error = cudaGetDeviceProperties(&properties, device);
    if (error != cudaSuccess) break;
    std::printf("Device %d: %s\n  compute capability %d.%d, %d multiprocessors, %zu MiB\n", device, properties.name,
                properties.major, properties.minor, properties.multiProcessorCount, properties.totalGlobalMem >> 20);
  }
  return error;
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view option = argc > 1 ? argv[1] : "";
  if (argc == 2 && (option == "--help" || option == "--version")) {
    std::fputs(option == "--help" ? kUsage : "scaleinfo (Vernier) " VERNIER_VERSION "\n", stdout);
    return 0;
  }
  if (argc > 1) {
    std::fprintf(stderr, "scaleinfo: unknown argument '%s'; see scaleinfo --help\n", argv[argc - 1]);
    return 2;
  }
  // The runtime has said why, if there is no device.
  return listDevices() == cudaSuccess ? 0 : 1;
}
