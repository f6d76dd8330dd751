#include "runtime/device/compiling/released_code.h"

#include <atomic>

#include "common/sanitizer/session.h"
#include "runtime/device/compiling/jit.h"
#include "runtime/device/host_path.h"

namespace vernier::device {
namespace {

/// The container's version rose together with the kernel ABI's.
constexpr uint32_t kReleasedContainerVersion = 1;

std::atomic<bool> hasReleasedCode = false;

bool isReleased(const Image& code) { return code.version == kReleasedKernelAbi; }

Status checkKernelAbi(const Container& container, const Image& code) {
  if (code.version >= kReleasedKernelAbi && code.version <= abi::kKernelAbiVersion) return {};
  const bool isNewer = code.version > abi::kKernelAbiVersion;
  return fail(cudaErrorInvalidKernelImage, "'{}' uses kernel ABI {}, and Vernier " VERNIER_VERSION " runs {}",
              container.source, code.version,
              isNewer ? formatted("up to {}; upgrade Vernier", abi::kKernelAbiVersion)
                      : formatted("none before {}; build it again", kReleasedKernelAbi));
}

/// Bitcode keeps the names of functions as plain text.
bool usesImages(const Image& ir) {
  const auto calls = [&](std::string_view name) { return ir.bytes.find(name) != std::string_view::npos; };
  return calls("__vernier_surface_") || calls("__vernier_volume_") || calls("__vernier_texture_");
}

/// nvcc builds the general path's SIMD form only for kernels that need it. Code for a debugger has to stay as it is.
bool lacksForcedPath(const Container& container, const Image& code) {
  return usableHostPath(processSettings()->hostPath) == HostPathChoice::General && !isReleased(code) &&
         container.findImage(ImageKind::PortableIr, "") != nullptr &&
         code.bytes.find(".debug_info") == std::string_view::npos && hasCompiler();
}

}  // namespace

Result<const Image*> usableCode(const Container& container, Device& device) {
  const Image* code = container.findCode(device.target());
  if (code == nullptr || (device.isHost() && sanitizer::currentSession() != nullptr)) return nullptr;
  TRY(checkKernelAbi(container, *code));
  if (device.isHost()) return lacksForcedPath(container, *code) ? nullptr : code;
  if (!isReleased(*code)) return code;

  // On a GPU it may meet an image that it cannot reach. It also does atomics on the channel, and on any other memory
  // without a look at the address.
  const Image* ir = container.findImage(ImageKind::PortableIr, "");
  const bool canTakeAtomics = device.hasAtomicsOnHostMemory() && device.migration() != nullptr;
  if (ir != nullptr && (usesImages(*ir) || !canTakeAtomics) && hasCompiler()) return nullptr;
  if (device.hasAtomicsOnHostMemory()) return code;
  return fail(cudaErrorNotSupported,
              "'{}' needs PCIe atomics to report faults, and this machine has none; build it again", container.source);
}

bool unpacksTexels(const Container& container) {
  const Image* code = container.findCode(kHostTarget);
  return code == nullptr || !isReleased(*code);
}

void noteRegistered(const void* container) {
  if (embeddedContainerVersion(container) == kReleasedContainerVersion) hasReleasedCode = true;
}

ImageLayout forRegisteredCode(ImageLayout layout) {
  const bool allReachIt =
      layout.shape == ImageLayout::Shape::Plane && (layout.generation == 10 || layout.generation == 11);
  if (layout.kind == ImageLayout::Kind::Tiled && !allReachIt && hasReleasedCode && !hasCompiler())
    layout.kind = ImageLayout::Kind::Unusable;
  return layout;
}

}  // namespace vernier::device
