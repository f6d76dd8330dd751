#include "runtime/core/modules/module_image.h"

#include <driver_types.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "common/abi/container_section.h"
#include "common/abi/ptx_container.h"
#include "common/bytes.h"
#include "common/system/address_space.h"
#include "common/system/files.h"
#include "common/system/object_file.h"
#include "runtime/core/modules/fat_binary.h"
#include "runtime/core/modules/nvidia_builds.h"
#include "runtime/device/compiling/jit.h"

namespace vernier::core {
namespace {

using Containers = std::vector<std::string>;

constexpr size_t kUnknownSize = PTRDIFF_MAX;
constexpr std::string_view kWrapperMagic = "\xb1\x43\x62\x46";

Error invalid(const ModuleImage& image, std::string_view cause) {
  return fail(cudaErrorInvalidKernelImage, "'{}' {}", image.name, cause);
}

Error foreign(const ModuleImage& image) {
  return invalid(image, "is neither PTX nor a Vernier container; rebuild it with Vernier's nvcc");
}

Status addFromElf(const std::string& name, const ElfFile& file, Containers& found) {
  std::vector<std::string_view> fatBinaries;
  for (const ElfFile::Section& section : file.sections()) {
    if (section.name != kContainerSection && section.name != kRelocatableSection) continue;
    std::string_view rest = section.contents;
    while (rest.starts_with(kFatBinaryMagic)) {
      // One that is damaged takes the rest, and is reported when it is read.
      const Result<std::string_view> first = firstFatBinaryIn(rest);
      const size_t bytes = fatBinaries.emplace_back(first.ok() ? *first : rest).size();
      rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of('\0', bytes)));
    }
    for (const std::string_view bytes : containersInSection(rest)) found.emplace_back(bytes);
  }
  std::ranges::move(TRY(containersOfFatBinaries(name, fatBinaries)), std::back_inserter(found));
  return {};
}

/// So that a fat binary whose header claims too much is an error and no crash.
std::string_view readableFrom(const void* start) {
  return {static_cast<const char*>(start), start != nullptr ? readableBytesAt(start).value_or(kUnknownSize) : 0};
}

/// What NVIDIA's device link writes is machine code, so its inputs are linked again.
Result<Containers> containersOfDeviceLink(const std::string& name, const FatBinaryWrapper& wrapper) {
  std::vector<std::string_view> inputs;
  for (const void* const* input = wrapper.inputs; *input != nullptr; ++input) inputs.push_back(readableFrom(*input));
  return containersOfFatBinaries(name, inputs);
}

Result<Containers> containersInImage(const ModuleImage& image) {
  if (image.start == nullptr) return fail(cudaErrorInvalidValue, "the image is null");
  const std::string_view bytes(static_cast<const char*>(image.start), image.bytes.value_or(kUnknownSize));
  // No magic number has a zero inside, so this much can be read of anything.
  const std::string_view text = bytes.substr(0, strnlen(static_cast<const char*>(image.start), bytes.size()));
  Containers found;
  if (text == kContainerMagic) return Containers{std::string(firstContainerIn(bytes))};
  if (text.starts_with(kWrapperMagic) && !image.bytes) {
    const auto& wrapper = *static_cast<const FatBinaryWrapper*>(image.start);
    return wrapper.isOfDeviceLink() ? containersOfDeviceLink(image.name, wrapper)
                                    : containersInImage({image.name, wrapper.code});
  }
  if (text.starts_with(kFatBinaryMagic))
    return containersOfFatBinaries(image.name, std::array{image.bytes ? bytes : readableFrom(image.start)});
  if (isArchive(text) && image.bytes) {
    for (const ArchiveMember& member : membersOfArchive(bytes))
      TRY(addFromElf(formatted("{}: {}", image.name, member.name), ElfFile(member.contents), found));
    return found;
  }
  if (isElfFile(text)) {
    if (readAt<Elf64_Half>(bytes, offsetof(Elf64_Ehdr, e_machine)) == EM_CUDA)
      return refuseMachineCode(cudaErrorInvalidKernelImage);
    const ElfFile file(bytes);
    TRY(addFromElf(image.name, file, found));
    const bool isHostOnly = found.empty() && file.isForHost();
    if (!isHostOnly && (found.empty() || !found[0].starts_with(kContainerMagic))) return foreign(image);
    return found;
  }
  if (text.empty()) return invalid(image, "is empty");
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    return invalid(image, "is UTF-16; save it as UTF-8");
  const auto isBinary = [](unsigned char byte) { return byte < '\t'; };
  if (std::ranges::any_of(text.substr(0, 16), isBinary)) return foreign(image);
  return Containers{writeContainer(containerOfPtx(image.name, text))};
}

Result<Containers> containersInFile(const char* path) {
  if (path == nullptr) return fail(cudaErrorInvalidValue, "the path is null");
  if (isDeviceRuntime(path)) return Containers();
  const Result<std::string> bytes = readFile(path);
  if (!bytes.ok()) return fail(cudaErrorFileNotFound, "{}", bytes.error().message);
  return containersInImage({path, bytes->data(), bytes->size()});
}

}  // namespace

Result<OwnedContainer> OwnedContainer::read(std::string bytes) {
  auto kept = std::make_unique<const std::string>(std::move(bytes));
  Result<Container> container = readContainer(*kept);
  if (!container.ok()) return Error{cudaErrorInvalidKernelImage, container.error().message};
  return OwnedContainer{container.take(), std::move(kept)};
}

Result<Containers> containersIn(const ModuleSource& source) {
  const auto* image = std::get_if<ModuleImage>(&source);
  return image != nullptr ? containersInImage(*image) : containersInFile(std::get<ModuleFile>(source).path);
}

bool isDeviceRuntime(const char* path) { return std::filesystem::path(path).filename() == "libcudadevrt.a"; }

Result<Container> joinContainers(const Containers& containers) {
  Container sources;
  for (const std::string& bytes : containers) {
    Result<Container> container = readContainer(bytes);
    if (!container.ok()) return fail(cudaErrorInvalidKernelImage, "{}", container.error().message);
    if (!container->needsLinking()) {
      if (containers.size() == 1) return container;
      return fail(cudaErrorInvalidKernelImage, "'{}' has been linked already; compile it with -rdc=true or -ptx",
                  container->source);
    }
    if (sources.source.empty()) sources.source = container->source;
    sources.images.insert(sources.images.end(), container->images.begin(), container->images.end());
  }
  if (sources.images.empty()) return fail(cudaErrorInvalidKernelImage, "the input holds no device code");
  return sources;
}

Result<std::string> linkContainers(const Containers& containers, const std::string& target) {
  const Container sources = TRY(joinContainers(containers));
  if (!sources.needsLinking()) return containers.front();
  if (processSettings()->loadsEagerly) return device::compile(device::HelperJob::Link, sources, target, "all kernels");
  return device::compile(device::HelperJob::Split, sources, target, "its parts");
}

}  // namespace vernier::core
