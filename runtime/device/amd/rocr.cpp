#include "runtime/device/amd/rocr.h"

#include "common/shared_library.h"

namespace vernier::device::amd {
namespace {

constexpr const char* kLibrary = "libhsa-runtime64.so.1";
constexpr const char* kRemedy = "install ROCr 5.2 or later (Debian's libhsa-runtime64-1, or ROCm's hsa-rocr)";

Rocr functions;

Result<SharedLibrary> openAndBind() {
  Result<SharedLibrary> library = SharedLibrary::open(kLibrary);
  if (!library.ok()) {
    // AMD's own packages do not always tell the dynamic loader of their folder.
    Result<SharedLibrary> packaged = SharedLibrary::open(concat("/opt/rocm/lib/", kLibrary));
    if (!packaged.ok()) return failure("ROCr cannot be loaded (", library.error().message, "); ", kRemedy);
    library = packaged.take();
  }
  const auto bind = [&]<typename Function>(Function*& function, const char* name) {
    function = library->find<Function>(name);
    return function != nullptr;
  };
#define VERNIER_BIND(NAME) \
  if (!bind(functions.NAME, "hsa_" #NAME)) return failure("ROCr has no hsa_" #NAME "; ", kRemedy);
  VERNIER_ROCR_FUNCTIONS(VERNIER_BIND)
#undef VERNIER_BIND
  bind(functions.amd_portable_export_dmabuf, "hsa_amd_portable_export_dmabuf");
  return library;
}

}  // namespace

const Rocr& rocr = functions;

Status loadRocr() {
  static const auto* const library = new Result<SharedLibrary>(openAndBind());
  return library->ok() ? Status() : library->error();
}

Error rocrError(hsa_status_t status, std::string_view action) {
  const char* text = nullptr;
  if (rocr.status_string(status, &text) != HSA_STATUS_SUCCESS) text = "an unknown status";
  const bool noRoom = status == HSA_STATUS_ERROR_OUT_OF_RESOURCES || status == HSA_STATUS_ERROR_INVALID_ALLOCATION;
  const std::string_view sentence = text;
  return fail(noRoom ? cudaErrorMemoryAllocation : cudaErrorUnknown, "cannot ", action, ": ROCr reports ",
              sentence.substr(0, sentence.find(':')));
}

}  // namespace vernier::device::amd
