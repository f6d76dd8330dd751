#include "runtime/device/compiling/jit.h"

#include <driver_types.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "common/abi/helper_refusal.h"
#include "common/assert.h"
#include "common/log.h"
#include "common/sanitizer/session.h"
#include "common/setting_choices.h"
#include "runtime/device/compile_hook.h"
#include "runtime/device/compiling/helper.h"
#include "runtime/device/host_path.h"
#include "runtime/device/stopwatch.h"

namespace vernier::device {
namespace {

namespace fs = std::filesystem;

constexpr std::array kJobOptions{"--link", "--split", "--part", "--read", "--resolve", "--nvvm"};

fs::path helperPath() { return toolkitFolder() / "libexec/vernier-jit"; }

/// Changes whenever the compiler or its device code is replaced.
std::string compilerIdentity() {
  std::error_code absent;
  std::vector<fs::path> parts{helperPath(), toolkitFolder() / "nvvm/libdevice/libdevice.10.bc"};
  for (const fs::directory_entry& entry : fs::directory_iterator(toolkitFolder() / "lib64/vernier", absent))
    parts.push_back(entry.path());
  std::ranges::sort(parts);
  std::string identity = VERNIER_VERSION;
  for (const fs::path& part : parts) {
    identity +=
        formatted(" {} {}", fs::file_size(part, absent), fs::last_write_time(part, absent).time_since_epoch().count());
  }
  return identity;
}

/// Variants that cannot run here would only take time to compile.
std::string hostPathFor(const std::string& target) {
  const HostPathChoice path =
      target == kHostTarget ? usableHostPath(processSettings()->hostPath) : HostPathChoice::Auto;
  return std::string(kHostPathNames[static_cast<size_t>(path)]);
}

/// Empty unless the code is to have the checks of compute-sanitizer.
std::string checksFor(const std::string& target) {
  const sanitizer::Session* session = target == kHostTarget ? sanitizer::currentSession() : nullptr;
  return session != nullptr ? std::string(abi::kCheckToolNames[static_cast<size_t>(session->options.tool)]) : "";
}

void warnOfCache(const Error& problem) {
  static std::atomic<bool> warned = false;
  if (!warned.exchange(true))
    warn("compiled kernels are not kept: {}; set SCALE_CACHE_DIR to a folder of your own", problem.message);
}

/// Portable IR has been through the compiler once, so a failure is not the fault of the input.
bool isPortable(const Container& request) { return request.findImage(ImageKind::PortableIr, "") != nullptr; }

Error noCompiler(const Container& request, const std::string& target) {
  const std::string remedy = formatted("install Vernier's compiler (there is no {})", helperPath().native());
  if (!isPortable(request))
    return fail(cudaErrorJitCompilerNotFound, "'{}' has to be compiled; {}", request.source, remedy);
  return fail(cudaErrorNoKernelImageForDevice, "'{0}' has no code for {1}; build it with -arch={1}, or {2}",
              request.source, target, remedy);
}

Error helperFailed(const Container& request, const std::string& target, const Result<HelperOutput>& made) {
  if (isPortable(request)) {
    return fail(cudaErrorNoKernelImageForDevice, "'{}' has no code for {}, and compiling it failed: {}", request.source,
                target, made.ok() ? join(splitList(made->log, "\n"), " ") : made.error().message);
  }
  if (!made.ok()) return Error{cudaErrorOperatingSystem, made.error().message};
  const bool hasPtx = std::ranges::count(request.images, ImageKind::Ptx, &Image::kind) != 0;
  const cudaError_t ofPtx = made->output == kPtxVersionOutput ? cudaErrorUnsupportedPtxVersion : cudaErrorInvalidPtx;
  return Error{hasPtx ? ofPtx : cudaErrorInvalidKernelImage, made->log.substr(0, made->log.find_last_not_of('\n') + 1)};
}

}  // namespace

bool hasCompiler() { return access(helperPath().c_str(), X_OK) == 0; }

Result<DiskCache> openCache(const Settings& settings) {
  return settings.cacheFolder.empty() ? failure("there is no home folder") : DiskCache::open(settings.cacheFolder);
}

Result<std::string> compile(HelperJob job, const Container& request, const std::string& target,
                            std::string_view subject) {
  ASSERT(processSettings().ok());
  if (!hasCompiler()) return noCompiler(request, target);
  const int64_t start = hostTime();
  const char* option = kJobOptions[static_cast<size_t>(job)];
  const std::string input = writeContainer(request);
  const Result<DiskCache> cache = openCache(*processSettings());
  const std::string path = hostPathFor(target);
  const std::string checks = checksFor(target);
  const std::string key = DiskCache::keyFor({compilerIdentity(), option, target, path, checks, input});
  if (std::optional<std::string> kept = cache.ok() ? cache->find(key) : std::nullopt) {
    trace(LogTopic::Jit, "found '{}' for {} in {}: {}", request.source, target, processSettings()->cacheFolder,
          subject);
    tellOfCompile({request.source, subject, target, start, true});
    return std::move(*kept);
  }

  trace(LogTopic::Jit, "compiling '{}' for {}: {}", request.source, target, subject);
  std::vector<std::string> command{helperPath(), option, target, path};
  if (!checks.empty()) command.push_back(checks);
  Result<HelperOutput> made = runHelper(command, input);
  tellOfCompile({request.source, subject, target, start});
  if (!made.ok() || !readContainer(made->output).ok()) return helperFailed(request, target, made);
  const Status stored = cache.ok() ? cache->store(key, made->output) : cache.error();
  if (!stored.ok()) warnOfCache(stored.error());
  return std::move(made->output);
}

}  // namespace vernier::device
