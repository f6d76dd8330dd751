#include "runtime/device/amd/modules/module.h"
#include "common/assert.h"

#include <hsa/hsa_ven_amd_loader.h>

#include <cstring>

#include "common/abi/path_reason.h"
#include "runtime/device/amd/vendor/architecture.h"
#include "runtime/device/amd/vendor/properties.h"

namespace vernier::device::amd {
namespace {

/// The fields of a kernel's descriptor that ROCr does not report. Old versions never report a dynamic stack.
struct KernelDescriptor {
  bool hasDynamicStack() const { return (properties >> 11 & 1) != 0; }
  uint32_t registerGranules() const { return (firstResources & 63) + 1; }
  uint32_t scalarRegisters() const { return ((firstResources >> 6 & 15) + 1) * 8; }

  std::array<char, 48> earlier;
  uint32_t firstResources;
  uint32_t secondResources;
  uint16_t properties;
};

/// The loader's own copy of a constant in a code object.
template <typename T>
Result<const T*> hostCopyOf(uint64_t address) {
  static const auto kLoader = [] {
    hsa_ven_amd_loader_1_00_pfn_t loader{};
    rocr.system_get_major_extension_table(HSA_EXTENSION_AMD_LOADER, 1, sizeof loader, &loader);
    return loader;
  }();
  if (kLoader.hsa_ven_amd_loader_query_host_address == nullptr) return failure("ROCr has no loader extension");
  const void* copy = nullptr;
  TRY(check(kLoader.hsa_ven_amd_loader_query_host_address(reinterpret_cast<void*>(address), &copy),
            "read a kernel's description"));
  return static_cast<const T*>(copy);
}

KernelResources resourcesOf(const AmdKernel& kernel, const KernelDescriptor& descriptor, const Architecture& gpu) {
  const uint32_t registers = gpu.descriptorGranule * descriptor.registerGranules();
  return {.registers = registers,
          .localBytes = kernel.privateBytes,
          .sharedBytes = kernel.ldsBytes,
          .sharedGranule = gpu.ldsGranule,
          .residentThreads = gpu.waveSize * gpu.residentWaves(registers, descriptor.scalarRegisters()),
          .waveSize = gpu.waveSize};
}

/// Owns one code object in ROCr. Any thread may call it once it is loaded.
class Executable {
 public:
  Executable(hsa_agent_t gpu, Reports& reports, std::string bytes)
      : gpu_(gpu), reports_(reports), bytes_(std::move(bytes)) {}
  Executable(const Executable&) = delete;
  Executable& operator=(const Executable&) = delete;

  ~Executable() {
    if (channel_ != nullptr) reports_.disconnect(channel_);
    if (handle_.handle != 0) rocr.executable_destroy(handle_);
    if (reader_.handle != 0) rocr.code_object_reader_destroy(reader_);
  }

  Status load() {
    TRY(check(rocr.code_object_reader_create_from_memory(bytes_.data(), bytes_.size(), &reader_),
              "read a code object"));
    TRY(check(rocr.executable_create_alt(HSA_PROFILE_FULL, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, nullptr, &handle_),
              "create an executable"));
    TRY(check(rocr.executable_load_agent_code_object(handle_, gpu_, reader_, nullptr, nullptr), "load a code object"));
    return check(rocr.executable_freeze(handle_, nullptr), "upload a code object");
  }

  Status connect() {
    const Result<char*> variable = info<char*>(abi::kDeviceChannelSymbol, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS);
    // Code that neither prints nor can fail has none.
    if (!variable.ok()) return {};
    TRY(reports_.connect(*variable));
    channel_ = *variable;
    const bool prints = info<char*>(abi::kPrintsSymbol, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS).ok();
    return prints ? reports_.expectPrinting() : Status();
  }

  template <typename T>
  Result<T> info(const std::string& name, hsa_executable_symbol_info_t attribute) const {
    hsa_executable_symbol_t symbol;
    if (rocr.executable_get_symbol_by_name(handle_, name.c_str(), &gpu_, &symbol) != HSA_STATUS_SUCCESS)
      return fail(cudaErrorInvalidSymbol, "the GPU's code has no '{}'", name);
    T value{};
    TRY(check(rocr.executable_symbol_get_info(symbol, attribute, static_cast<void*>(&value)), "read a symbol"));
    return value;
  }

  hsa_agent_t gpu() const { return gpu_; }
  Reports& reports() const { return reports_; }

 private:
  hsa_agent_t gpu_;
  Reports& reports_;
  /// ROCr goes on referring to these.
  std::string bytes_;
  hsa_code_object_reader_t reader_{};
  hsa_executable_t handle_{};
  char* channel_ = nullptr;
};

class AmdModule final : public Module {
 public:
  AmdModule(Platform& platform, std::shared_ptr<Executable> executable, std::shared_ptr<const FaultSites> sites)
      : platform_(platform), executable_(std::move(executable)), sites_(std::move(sites)) {}

  Result<std::shared_ptr<const Kernel>> kernel(const std::string& name) const override {
    std::shared_ptr<AmdKernel> found = TRY(variant(name));
    found->tag = executable_->reports().tagFor(name, sites_);
    found->name = name;
    if (const Result<char*> reason = variable(abi::kPathReasonPrefix + name); reason.ok())
      found->whyGeneral = TRY(hostCopyOf<char>(reinterpret_cast<uint64_t>(*reason)));
    const Result<uint64_t> table =
        executable_->info<uint64_t>(name + abi::kImageTableSuffix, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS);
    if (!table.ok()) return found;

    const abi::ImageDemand* row = TRY(hostCopyOf<abi::ImageDemand>(*table));
    for (; row->offset != abi::ImageDemand::kInMemory; ++row) found->imageDemands.push_back(*row);
    found->imageDemands.push_back(*row);
    const std::shared_ptr<AmdKernel> general = TRY(variant(name + abi::kGeneralKernelSuffix));
    general->tag = found->tag;
    found->general = general;
    // A cooperative grid has to fit whichever of them runs.
    found->resources.residentThreads = std::min(found->resources.residentThreads, general->resources.residentThreads);
    found->resources.sharedBytes = std::max(found->resources.sharedBytes, general->resources.sharedBytes);
    return found;
  }

  Result<char*> variable(const std::string& name) const override {
    return executable_->info<char*>(name, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS);
  }

  Status write(char* variable, std::string_view value) const override {
    return platform_.runUnlessLost([variable, kept = std::string(value)] {
      return check(rocr.memory_copy(variable, kept.data(), kept.size()), "set a module's variable");
    });
  }

 private:
  Result<std::shared_ptr<AmdKernel>> variant(const std::string& name) const {
    const std::string descriptor = name + ".kd";
    const auto size = [&](hsa_executable_symbol_info_t which) {
      return executable_->info<uint32_t>(descriptor, which);
    };
    const Result<uint64_t> object = executable_->info<uint64_t>(descriptor, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT);
    if (!object.ok()) return fail(cudaErrorInvalidDeviceFunction, "{}", object.error().message);
    auto found = std::make_shared<AmdKernel>();
    found->object = *object;
    found->argumentBytes = TRY(size(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE));
    found->ldsBytes = TRY(size(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE));
    found->privateBytes = TRY(size(HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE));
    const KernelDescriptor fields = *TRY(hostCopyOf<KernelDescriptor>(*object));
    found->hasDynamicStack = fields.hasDynamicStack();
    const Architecture architecture(targetOf(executable_->gpu()));
    found->resources = resourcesOf(*found, fields, architecture);
    found->mostLdsBytes = architecture.ldsBytes;
    found->executable = executable_;
    found->hasAtomics = variable(name + abi::kAtomicsSuffix).ok();
    if (platform_.managed && variable(name + abi::kConcurrentSuffix).ok()) TRY(platform_.managed->makeCoherent());
    return found;
  }

  Platform& platform_;
  std::shared_ptr<Executable> executable_;
  std::shared_ptr<const FaultSites> sites_;
};

}  // namespace

Result<std::unique_ptr<Module>> loadModule(Platform& platform, hsa_agent_t gpu, Reports& reports, const Code& code) {
  ASSERT(code.image.kind == ImageKind::AmdCode);
  if (code.image.version == kReleasedKernelAbi) TRY(reports.expectOldCode());
  auto executable = std::make_shared<Executable>(gpu, reports, std::string(code.image.bytes));
  const Status loaded = platform.runUnlessLost([executable] { return executable->load(); });
  if (!loaded.ok() && loaded.error().code == cudaErrorUnknown)
    return fail(cudaErrorInvalidKernelImage, "'{}' for {}: {}", code.source, code.image.target, loaded.error().message);
  if (!loaded.ok()) return loaded.error();
  TRY(executable->connect());
  return std::make_unique<AmdModule>(platform, std::move(executable), code.faultSites);
}

}  // namespace vernier::device::amd
