#include "runtime/device/host/host_module.h"

#include <sys/mman.h>

#include <atomic>

#include "common/abi/path_reason.h"
#include "common/assert.h"
#include "common/system/files.h"
#include "common/system/shared_library.h"

namespace vernier::device::host {
namespace {

class HostModule final : public Module {
 public:
  HostModule(std::shared_ptr<SharedLibrary> library, const Code& code)
      : library_(std::move(library)), sites_(code.faultSites), version_(code.image.version) {}

  Result<std::shared_ptr<const Kernel>> kernel(const std::string& name) const override {
    auto found = std::make_shared<HostKernel>();
    found->name = name;
    found->code = library_->find<const abi::HostKernel>(abi::kHostKernelPrefix + name);
    found->library = library_;
    found->sites = sites_;
    if (found->code == nullptr) return fail(cudaErrorInvalidDeviceFunction, "the host code has no kernel '{}'", name);
    if (const char* reason = library_->find<const char>(abi::kPathReasonPrefix + name)) found->whyGeneral = reason;
    if (version_ > kReleasedKernelAbi) {
      found->needsLockstep = found->code->needsLockstep;
      found->overlaps = {found->code->overlaps, found->code->overlapCount};
      found->generalVariants = {found->code->variants + found->code->variantCount, found->code->generalVariantCount};
    }
    // A nominal count: AVX2's vector registers.
    found->resources = {.registers = 16, .localBytes = found->code->stackBytes};
    return found;
  }

  Result<char*> variable(const std::string& name) const override {
    char* address = library_->find<char>(abi::kHostVariablePrefix + name);
    if (address == nullptr) return fail(cudaErrorInvalidSymbol, "the host code has no variable '{}'", name);
    return address;
  }

  Status write(char* variable, std::string_view value) const override {
    value.copy(variable, value.size());
    return {};
  }

 private:
  std::shared_ptr<SharedLibrary> library_;
  std::shared_ptr<const FaultSites> sites_;
  uint32_t version_;
};

/// The dynamic loader knows a library by its path, and the number of a closed file comes round again. Steps of "./" and
/// "/" that spell out a counter give each load a path of its own, with no file kept open.
std::string uniquePath(const OwnedFd& file) {
  static std::atomic<uint64_t> loads = 0;
  // A debugger opens this path too, and "self" would be the debugger.
  std::error_code unknown;
  std::string path = "/proc" / std::filesystem::read_symlink("/proc/self", unknown) / "fd/";
  for (uint64_t number = ++loads; number != 0; number /= 2) path += number % 2 != 0 ? "./" : "/";
  return path + std::to_string(file.get());
}

Result<std::shared_ptr<SharedLibrary>> openFromMemory(std::string_view bytes) {
  OwnedFd file(memfd_create("vernier-kernels", MFD_CLOEXEC));
  if (!file.valid()) return failure("memfd_create: {}", lastSystemError());
  TRY(writeAll(file, bytes));
  SharedLibrary library = TRY(SharedLibrary::open(uniquePath(file)));
  // For a debugger that attaches later.
  if (bytes.find(".debug_info") == std::string_view::npos) file = OwnedFd();
  const auto both = std::make_shared<std::pair<SharedLibrary, OwnedFd>>(std::move(library), std::move(file));
  return std::shared_ptr<SharedLibrary>(both, &both->first);
}

}  // namespace

Result<std::unique_ptr<Module>> loadModule(const Code& code) {
  ASSERT(code.image.kind == ImageKind::HostCode);
  Result<std::shared_ptr<SharedLibrary>> library = openFromMemory(code.image.bytes);
  if (!library.ok())
    return fail(cudaErrorSharedObjectInitFailed, "cannot load the kernels of '{}': {}", code.source,
                library.error().message);
  return std::make_unique<HostModule>(library.take(), code);
}

}  // namespace vernier::device::host
