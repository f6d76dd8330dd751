#include "runtime/device/troubles.h"

#include <algorithm>
#include <cstdlib>

#include "common/system/shared_library.h"
#include "runtime/device/compiling/jit.h"
#include "runtime/device/host_path.h"

namespace vernier::device {
namespace {

/// A message gives its remedy after a semicolon.
Trouble fromMessage(const std::string& message, const char* usualRemedy) {
  const size_t split = message.find("; ");
  if (split == std::string::npos) return {message, usualRemedy};
  return {message.substr(0, split), message.substr(split + 2)};
}

void checkCpu(std::vector<Trouble>& troubles) {
  if (usableHostPath(HostPathChoice::Auto) == HostPathChoice::Scalar)
    troubles.push_back({"the CPU has no AVX2, so kernels take the slow general path on it",
                        "in a virtual machine, pass the host's CPU features through"});
  if (!SharedLibrary::open("libsleef.so.3").ok())
    troubles.push_back(
        {"libsleef.so.3 is missing, so kernels with math calls cannot run on the CPU", "install libsleef3"});
}

void checkCompiler(std::vector<Trouble>& troubles, const Settings& settings) {
  if (!hasCompiler()) {
    troubles.push_back({"there is no compiler, so a program runs only on the GPUs that it was built for",
                        "install Vernier's compiler, or build with -arch for this GPU"});
  } else if (const Result<DiskCache> cache = openCache(settings); !cache.ok()) {
    troubles.push_back(
        {"compiled kernels cannot be kept: " + cache.error().message, "set SCALE_CACHE_DIR to a folder of your own"});
  }
}

void checkGraphics(std::vector<Trouble>& troubles) {
  const char* options = std::getenv("AMD_DEBUG");
  const std::vector<std::string> given = splitList(options != nullptr ? options : "");
  if (std::ranges::find(given, "noexporteddcc") == given.end())
    troubles.push_back({"AMD_DEBUG lacks noexporteddcc, so OpenGL textures may be copied and not shared",
                        "start the program with scaleenv"});
}

}  // namespace

std::vector<Trouble> findTroubles(const std::optional<Error>& whyNoGpu, const Status& started) {
  std::vector<Trouble> troubles;
  if (whyNoGpu)
    troubles.push_back(
        fromMessage(whyNoGpu->message, "load the amdgpu driver, and in a container pass in /dev/kfd and /dev/dri"));
  if (!started.ok() && (!whyNoGpu || !started.error().message.ends_with(whyNoGpu->message)))
    troubles.push_back(fromMessage(started.error().message, "change or unset that variable"));
  if (!processSettings().ok()) return troubles;
  if (whyNoGpu || processSettings()->device == DeviceChoice::Host) {
    checkCpu(troubles);
  } else {
    checkGraphics(troubles);
  }
  checkCompiler(troubles, *processSettings());
  return troubles;
}

}  // namespace vernier::device
