#include "runtime/core/modules/nvidia_builds.h"

#include <driver_types.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <mutex>
#include <set>

#include "common/abi/ptx_container.h"
#include "common/log.h"
#include "runtime/core/modules/fat_binary.h"

namespace vernier::core {
namespace {

/// The first that the runtime asks for: until CUDA 12, and in CUDA 13.
constexpr std::array<std::string_view, 2> kRuntimeTables{
    "\x6b\xd5\xfb\x6c\x5b\xf4\xe7\x4a\x89\x87\xd9\x39\x12\xfd\x9d\xf9",
    "\xf8\xcf\xf9\x51\x21\x46\x8b\x4e\xb9\xe2\xfb\x46\x9e\x7c\x0d\xd9"};

std::mutex reportedMutex;

std::set<std::string>& reportedMessages() {
  static auto* const messages = new std::set<std::string>;
  return *messages;
}

bool startsWith(const void* bytes, std::string_view start) {
  return bytes != nullptr && std::strncmp(static_cast<const char*>(bytes), start.data(), start.size()) == 0;
}

Error refuseStaticRuntime() {
  constexpr const char* kMessage =
      "this program, or a library of its, holds NVIDIA's own CUDA runtime, which needs NVIDIA's driver; link the "
      "shared runtime (-cudart shared) and run it under scaleenv, or rebuild it with Vernier's nvcc, under scaleenv "
      "--at=/usr/local/cuda if the build names that path";
  static std::atomic<bool> reported = false;
  if (!reported.exchange(true)) report("error", kMessage);
  return Error{cudaErrorNotSupported, kMessage};
}

/// A device link adds NVIDIA's libcudadevrt, which is the only code to define this. Vernier has those calls itself.
bool definesDeviceRuntime(std::string_view ptx) {
  constexpr std::string_view kCall = "GetParameterBufferV2";
  for (size_t found = ptx.find(kCall); found != std::string_view::npos; found = ptx.find(kCall, found + 1)) {
    const std::string_view line = ptx.substr(ptx.rfind('\n', found) + 1);
    if (line.starts_with(".visible .func") || line.starts_with(".weak .func")) return true;
  }
  return false;
}

Result<std::vector<std::string>> unpackAll(const std::string& name, std::span<const std::string_view> fatBinaries) {
  std::vector<PackedPtx> chosen;
  for (const std::string_view bytes : fatBinaries) {
    const std::optional<PackedPtx> ptx = TRY(choosePtx(bytes));
    if (!ptx) return refuseMachineCode(cudaErrorNoKernelImageForDevice);
    chosen.push_back(*ptx);
  }
  const std::vector<std::string> texts = TRY(unpackPtx(chosen));
  std::vector<std::string> containers;
  for (size_t index = 0; index < texts.size(); ++index) {
    if (definesDeviceRuntime(texts[index])) continue;
    const std::string number = texts.size() > 1 ? formatted(" {}", index + 1) : "";
    containers.push_back(writeContainer(
        containerOfPtx(formatted("{} (PTX{} for sm_{})", name, number, chosen[index].architecture), texts[index])));
  }
  return containers;
}

}  // namespace

Result<std::vector<std::string>> containersOfFatBinaries(const std::string& name,
                                                         std::span<const std::string_view> fatBinaries) {
  Result<std::vector<std::string>> containers = unpackAll(name, fatBinaries);
  if (containers.ok() || containers.error().code != Error::kUnclassified) return containers;
  return fail(cudaErrorInvalidKernelImage, "'{}': {}", name, containers.error().message);
}

Error reportedOnce(Error error) {
  if (processSettings().ok() && processSettings()->exceptions != ExceptionMode::Off) return error;
  const std::lock_guard lock(reportedMutex);
  if (reportedMessages().insert(error.message).second) report("error", error.message);
  return error;
}

bool hasBeenReported(const Error& error) {
  const std::lock_guard lock(reportedMutex);
  return reportedMessages().contains(error.message);
}

Error refuseMachineCode(int code) {
  return reportedOnce({code,
                       "the device code is NVIDIA's machine code, with no PTX; rebuild it with Vernier's nvcc, or have "
                       "NVIDIA's keep the PTX (-arch=compute_75) and link the shared runtime (-cudart shared)"});
}

Status refuseExportTable(const void* id) {
  if (std::ranges::any_of(kRuntimeTables, [&](std::string_view table) { return startsWith(id, table); }))
    return refuseStaticRuntime();
  return fail(cudaErrorNotSupported,
              "the tables are private to NVIDIA's own libraries, and this program seems to use one of those");
}

}  // namespace vernier::core
