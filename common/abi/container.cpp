#include "common/abi/container.h"

#include <algorithm>
#include <cstring>

#include "common/abi/kernel_abi.h"
#include "common/arithmetic.h"
#include "common/records.h"

namespace vernier {

// The fields of each record, by their tags. A tag is never used again for something else. Version 1 has the fields
// whose tags are below kFirstOptionalTag.
template <>
struct Fields<KernelParameter> {
  static void visit(auto& parameter, auto field) {
    field(1, parameter.offset);
    field(2, parameter.bytes);
  }
};

template <>
struct Fields<KernelInfo> {
  static void visit(auto& kernel, auto field) {
    field(1, kernel.name);
    field(2, kernel.parameters);
    field(3, kernel.staticSharedBytes);
    field(4, kernel.maxBlockThreads);
    field(16, kernel.requiredBlock);
    field(17, kernel.architecture);
    field(18, kernel.constantBytes);
    field(19, kernel.mayUseHeap);
    field(20, kernel.references);
    field(21, kernel.usesLaunchRoom);
    field(22, kernel.childNumber);
    field(23, kernel.refusal);
  }
};

template <>
struct Fields<VariableInfo> {
  static void visit(auto& variable, auto field) {
    field(1, variable.name);
    field(2, variable.bytes);
    field(16, variable.kind);
  }
};

template <>
struct Fields<FaultSite> {
  static void visit(auto& site, auto field) {
    field(1, site.file);
    field(2, site.line);
    field(3, site.function);
    field(4, site.expression);
  }
};

template <>
struct Fields<FaultSites> {
  static void visit(auto& sites, auto field) { field(1, sites); }
};

template <>
struct Fields<Image> {
  static void visit(auto& image, auto field) {
    field(1, image.kind);
    field(2, image.version);
    field(3, image.target);
    field(4, image.bytes);
  }
};

template <>
struct Fields<ModulePart> {
  static void visit(auto& part, auto field) {
    field(1, part.kernels);
    field(2, part.variables);
    field(3, part.ir);
  }
};

template <>
struct Fields<Container> {
  static void visit(auto& container, auto field) {
    field(1, container.source);
    field(2, container.kernels);
    field(3, container.variables);
    field(4, container.images);
    field(32, container.parts);
    field(33, container.imports);
  }
};

namespace {

constexpr std::string_view kMagic{kContainerMagic.data(), kContainerMagic.size() + 1};
constexpr size_t kSizeOffset = kMagic.size() + sizeof(uint32_t);
constexpr size_t kHeaderBytes = kSizeOffset + sizeof(uint64_t);
/// The first kernel ABI whose fault sites are tagged records.
constexpr uint32_t kTaggedSitesVersion = 4;

/// The size of the container that the bytes start with, or 0 if they are too few to tell.
uint64_t statedSize(std::string_view bytes) {
  uint64_t size = 0;
  if (bytes.size() >= kHeaderBytes) std::memcpy(&size, bytes.data() + kSizeOffset, sizeof size);
  return size;
}

Error notAContainer() {
  return failure("the device code is not a Vernier container; rebuild the program with Vernier's nvcc");
}

const auto* findByName(const auto& records, std::string_view name) {
  const auto found = std::ranges::find_if(records, [&](const auto& record) { return record.name == name; });
  return found != records.end() ? &*found : nullptr;
}

}  // namespace

uint32_t KernelInfo::parameterBytes() const {
  uint32_t end = 0;
  for (const KernelParameter& parameter : parameters) end = std::max(end, parameter.offset + parameter.bytes);
  return end;
}

const KernelInfo* Container::findKernel(std::string_view name) const { return findByName(kernels, name); }

const VariableInfo* Container::findVariable(std::string_view name) const { return findByName(variables, name); }

const Image* Container::findImage(ImageKind kind, std::string_view target) const {
  const auto found =
      std::ranges::find_if(images, [&](const Image& image) { return image.kind == kind && image.target == target; });
  return found != images.end() ? &*found : nullptr;
}

const Image* Container::findCode(std::string_view target) const { return findImage(codeKindFor(target), target); }

bool Container::needsLinking() const {
  return std::ranges::any_of(images, [](const Image& image) {
    return image.kind == ImageKind::Ptx || image.kind == ImageKind::RelocatableIr;
  });
}

std::string writeFaultSites(const FaultSites& sites) {
  RecordWriter writer;
  writer.putFields(sites);
  return std::move(writer.bytes);
}

FaultSites readFaultSites(const Container& container) {
  const Image* image = container.findImage(ImageKind::FaultSites, "");
  if (image == nullptr) return {};
  return readRecord<FaultSites>(image->bytes, image->version >= kTaggedSitesVersion).value_or(FaultSites());
}

std::string writeContainer(const Container& container) {
  RecordWriter writer{std::string(kMagic)};
  writer.putNumber(kContainerVersion);
  writer.putNumber(uint64_t{0});
  writer.putFields(container);
  writer.setNumber(kSizeOffset, writer.bytes.size());
  return std::move(writer.bytes);
}

Result<Container> readContainer(std::string_view bytes) {
  if (!bytes.starts_with(kMagic)) return notAContainer();
  const uint32_t version = bytes.size() >= kHeaderBytes ? embeddedContainerVersion(bytes.data()) : 0;
  if (version > kContainerVersion) {
    return failure("the program holds container version {}, and Vernier " VERNIER_VERSION
                   " reads up to {}; upgrade Vernier",
                   version, kContainerVersion);
  }
  std::optional<Container> container;
  if (version != 0 && statedSize(bytes) == bytes.size())
    container = readRecord<Container>(bytes.substr(kHeaderBytes), version > 1);
  if (!container) return failure("the container is damaged");
  for (const KernelInfo& kernel : container->kernels) {
    for (const KernelParameter& parameter : kernel.parameters) {
      if (!fitsWithin(parameter.offset, parameter.bytes, abi::kMaxParameterBytes))
        return failure("the container is damaged: a parameter of '{}' is out of range", kernel.name);
    }
  }
  return std::move(*container);
}

std::string_view firstContainerIn(std::string_view bytes) {
  const uint64_t size = statedSize(bytes);
  return size > kSizeOffset ? bytes.substr(0, size) : bytes;
}

uint32_t embeddedContainerVersion(const void* start) {
  const char* bytes = static_cast<const char*>(start);
  uint32_t version = 0;
  if (bytes != nullptr && std::strncmp(bytes, kMagic.data(), kMagic.size()) == 0)
    std::memcpy(&version, bytes + kMagic.size(), sizeof version);
  return version;
}

Result<Container> readEmbeddedContainer(const void* start) {
  if (embeddedContainerVersion(start) == 0) return notAContainer();
  const char* bytes = static_cast<const char*>(start);
  return readContainer({bytes, statedSize({bytes, kHeaderBytes})});
}

}  // namespace vernier
