#include "runtime/device/jit.h"

#include <dlfcn.h>
#include <driver_types.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>

#include "common/files.h"
#include "common/log.h"
#include "runtime/device/faults.h"

namespace vernier::device {
namespace {

namespace fs = std::filesystem;

/// The one that this library is in. It is read at load time, since the loader's path may be a relative one.
const fs::path& kToolkit = *[] {
  Dl_info library{};
  std::error_code unknown;
  dladdr(reinterpret_cast<void*>(&amdCodeFor), &library);
  return new fs::path(fs::weakly_canonical(library.dli_fname, unknown).parent_path().parent_path());
}();

fs::path helperPath() { return kToolkit / "libexec/vernier-jit"; }

/// Changes whenever the compiler or its device code is replaced.
std::string compilerIdentity() {
  std::string identity = VERNIER_VERSION;
  std::error_code absent;
  for (const fs::path& part :
       {helperPath(), kToolkit / "lib64/vernier/amdgpu.bc", kToolkit / "lib64/vernier/amdgpu_images.bc",
        kToolkit / "lib64/vernier/independent_progress.bc"})
    identity +=
        concat(" ", fs::file_size(part, absent), " ", fs::last_write_time(part, absent).time_since_epoch().count());
  return identity;
}

Result<std::string> readBack(const OwnedFd& file) { return readFile(concat("/proc/self/fd/", file.get())); }

/// Its standard streams are files in memory, so no pipe can fill up or break.
Result<std::string> runHelper(const Image& ir, const std::string& target) {
  std::array<OwnedFd, 3> streams;
  for (OwnedFd& stream : streams) {
    // Above the standard three, which the application may have closed.
    const OwnedFd file(memfd_create("vernier-jit", MFD_CLOEXEC));
    stream = OwnedFd(file.valid() ? fcntl(file.get(), F_DUPFD_CLOEXEC, streams.size()) : -1);
    if (!stream.valid()) return failure("cannot make a file in memory: ", lastSystemError());
  }
  TRY(writeAll(streams[0], ir.bytes));
  lseek(streams[0].get(), 0, SEEK_SET);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int number = 0; number < 3; ++number) posix_spawn_file_actions_adddup2(&actions, streams[number].get(), number);
  std::array<std::string, 3> words{helperPath(), target, std::to_string(ir.version)};
  const std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
  pid_t child = 0;
  const int refused = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (refused != 0) return failure("cannot run '", words[0], "': ", std::generic_category().message(refused));

  // An application that reaps its children may get the status first, so the output is what counts.
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  const std::string output = TRY(readBack(streams[1]));
  if (const Result<Container> container = readContainer(output); container.ok() && container->images.size() == 1)
    return std::string(container->images[0].bytes);
  if (WIFSIGNALED(status)) return failure("the compiler was stopped by a signal: ", strsignal(WTERMSIG(status)));
  return failure(join(splitList(TRY(readBack(streams[2])), "\n"), " "));
}

void warnOfCache(const Error& problem) {
  static std::atomic<bool> warned = false;
  if (!warned.exchange(true))
    warn("compiled kernels are not kept: ", problem.message, "; set SCALE_CACHE_DIR to a folder of your own");
}

}  // namespace

bool hasCompiler() { return access(helperPath().c_str(), X_OK) == 0; }

Result<DiskCache> openCache(const Settings& settings) {
  return settings.cacheFolder.empty() ? failure("there is no home folder") : DiskCache::open(settings.cacheFolder);
}

Result<std::string> amdCodeFor(const Container& container, const std::string& target, const Settings& settings) {
  const Image* image = container.findImage(ImageKind::AmdCode, target);
  const Image* ir = container.findImage(ImageKind::PortableIr, "");
  const bool canCompile = ir != nullptr && (image == nullptr || image->version == 1) && hasCompiler();
  // Code of kernel ABI 1 cannot use tiled images, so it is replaced where that is possible.
  if (image != nullptr && !canCompile) {
    TRY(checkKernelAbi(container, *image));
    return std::string(image->bytes);
  }
  const std::string missing = concat("'", container.source, "' has no code for ", target);
  if (!canCompile) {
    return fail(
        cudaErrorNoKernelImageForDevice, missing, "; build it with -arch=", target,
        ir != nullptr ? concat(", or install Vernier's compiler (there is no ", helperPath().native(), ")") : "");
  }

  const Result<DiskCache> cache = openCache(settings);
  const std::string key = DiskCache::keyFor({compilerIdentity(), target, std::to_string(ir->version), ir->bytes});
  if (std::optional<std::string> kept = cache.ok() ? cache->find(key) : std::nullopt) {
    trace(LogTopic::Jit, "found '", container.source, "' for ", target, " in ", settings.cacheFolder);
    return std::move(*kept);
  }
  trace(LogTopic::Jit, "compiling '", container.source, "' for ", target);
  Result<std::string> code = runHelper(*ir, target);
  if (!code.ok())
    return fail(cudaErrorNoKernelImageForDevice, missing, ", and compiling it failed: ", code.error().message);
  const Status stored = cache.ok() ? cache->store(key, *code) : cache.error();
  if (!stored.ok()) warnOfCache(stored.error());
  return code;
}

}  // namespace vernier::device
