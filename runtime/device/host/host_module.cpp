#include "runtime/device/host/host_module.h"

#include <sys/mman.h>

#include <atomic>

#include "common/files.h"
#include "common/shared_library.h"
#include "runtime/device/faults.h"

namespace vernier::device::host {
namespace {

class HostModule final : public Module {
 public:
  explicit HostModule(SharedLibrary library) : library_(std::make_shared<SharedLibrary>(std::move(library))) {}

  Result<std::shared_ptr<const Kernel>> kernel(const std::string& name) const override {
    auto found = std::make_shared<HostKernel>();
    found->name = name;
    found->code = library_->find<const abi::HostKernel>(abi::kHostKernelPrefix + name);
    found->library = library_;
    if (found->code == nullptr) return fail(cudaErrorInvalidDeviceFunction, "the host code has no kernel '", name, "'");
    return found;
  }

  Result<char*> variable(const std::string& name) const override {
    char* address = library_->find<char>(abi::kHostVariablePrefix + name);
    if (address == nullptr) return fail(cudaErrorInvalidSymbol, "the host code has no variable '", name, "'");
    return address;
  }

 private:
  std::shared_ptr<SharedLibrary> library_;
};

/// The dynamic loader knows a library by its path, and the number of a closed file comes round again. Steps of "./" and
/// "/" that spell out a counter give each load a path of its own, with no file kept open.
std::string uniquePath(const OwnedFd& file) {
  static std::atomic<uint64_t> loads = 0;
  std::string path = "/proc/self/fd/";
  for (uint64_t number = ++loads; number != 0; number /= 2) path += number % 2 != 0 ? "./" : "/";
  return path + std::to_string(file.get());
}

Result<SharedLibrary> openFromMemory(std::string_view bytes) {
  const OwnedFd file(memfd_create("vernier-kernels", MFD_CLOEXEC));
  if (!file.valid()) return failure("memfd_create: ", lastSystemError());
  TRY(writeAll(file, bytes));
  return SharedLibrary::open(uniquePath(file));
}

}  // namespace

Result<std::unique_ptr<Module>> loadModule(const Container& container) {
  const Image* image = container.findImage(ImageKind::HostCode, kHostTarget);
  if (image == nullptr)
    return fail(cudaErrorNoKernelImageForDevice, "'", container.source, "' has no code for the CPU");
  TRY(checkKernelAbi(container, *image));
  Result<SharedLibrary> library = openFromMemory(image->bytes);
  if (!library.ok())
    return fail(cudaErrorSharedObjectInitFailed, "cannot load the kernels of '", container.source,
                "': ", library.error().message);
  return std::make_unique<HostModule>(library.take());
}

}  // namespace vernier::device::host
