// The container that nvcc embeds in a program, one for each CUDA source file. docs/formats.md gives the layout.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/result.h"

namespace vernier {

inline constexpr uint32_t kContainerVersion = 2;
inline constexpr uint32_t kPtxImageVersion = 1;
/// That of every device, times ten.
inline constexpr uint32_t kComputeCapability = 86;
inline constexpr std::string_view kHostTarget = "host";
/// With a zero after it.
inline constexpr std::string_view kContainerMagic = "VERNIER";
/// Where an ELF file has its containers. clang chooses these names.
inline constexpr std::string_view kContainerSection = ".nv_fatbin";
inline constexpr std::string_view kRelocatableSection = "__nv_relfatbin";
/// With a variable's name after it, this names the pointer through which code reaches a variable that it imports.
inline constexpr const char* kImportPointerPrefix = "__vernier_import.";

struct KernelParameter {
  uint32_t offset = 0;
  uint32_t bytes = 0;

  bool operator==(const KernelParameter&) const = default;
};

/// What is true of a kernel on every device.
struct KernelInfo {
  std::string name;
  std::vector<KernelParameter> parameters;
  uint32_t staticSharedBytes = 0;
  uint32_t maxBlockThreads = 0;

  // A container of version 1 leaves the rest as it is here.
  /// From .reqntid, or all 0.
  std::array<uint32_t, 3> requiredBlock{};
  /// The compute capability that its source was compiled for, times ten.
  uint32_t architecture = kComputeCapability;
  /// Of its whole module, as CUDA counts them.
  uint32_t constantBytes = 0;
  /// 0 if it never calls malloc or free.
  uint8_t mayUseHeap = 1;
  /// The texture and surface references that it may use. A launch passes an object for each, as further parameters.
  std::vector<std::string> references{};
  /// 1 if a launch passes the address of a LaunchRoom, as a last parameter after those.
  uint8_t usesLaunchRoom = 0;
  /// If device code takes its address, its number among the module's kernels of that kind, from 1. Otherwise 0.
  uint32_t childNumber = 0;
  /// If its PTX needs what Vernier lacks, the compiler's error. It then has no code of its own, and a launch fails.
  std::string refusal{};

  uint32_t parameterBytes() const;
  bool operator==(const KernelInfo&) const = default;
};

/// The variable of a reference holds nothing, and only stands for the name.
enum class VariableKind : uint8_t { Plain, TextureReference, SurfaceReference };

struct VariableInfo {
  std::string name;
  uint64_t bytes = 0;
  VariableKind kind = VariableKind::Plain;

  bool operator==(const VariableInfo&) const = default;
};

enum class ImageKind : uint8_t {
  PortableIr = 1,
  HostCode = 2,
  AmdCode = 3,
  FaultSites = 4,
  RelocatableIr = 5,
  Ptx = 6
};

inline ImageKind codeKindFor(std::string_view target) {
  return target == kHostTarget ? ImageKind::HostCode : ImageKind::AmdCode;
}

/// A place in the source at which a kernel can fail.
struct FaultSite {
  std::string file;
  uint32_t line = 0;
  /// These two are empty but for an assertion that the host has to print.
  std::string function;
  std::string expression;

  auto operator<=>(const FaultSite&) const = default;
};

/// Kernels number these from 1.
using FaultSites = std::vector<FaultSite>;

struct Image {
  ImageKind kind = ImageKind::PortableIr;
  /// The version of the portable IR, or of the kernel ABI for machine code.
  uint32_t version = 0;
  std::string target;
  /// Borrowed from whoever made or read the container.
  std::string_view bytes;

  bool operator==(const Image&) const = default;
};

/// What is compiled and loaded as one. It may use the variables of earlier parts.
struct ModulePart {
  std::vector<std::string> kernels;
  std::vector<std::string> variables;
  Image ir;

  bool operator==(const ModulePart&) const = default;
};

struct Container {
  /// The source file's name, for messages.
  std::string source;
  std::vector<KernelInfo> kernels;
  std::vector<VariableInfo> variables;
  std::vector<Image> images;
  /// Only the runtime's helper writes these two: the parts of a module that is still to be compiled, and the
  /// variables of other parts that one compiled part uses.
  std::vector<ModulePart> parts{};
  std::vector<std::string> imports{};

  const KernelInfo* findKernel(std::string_view name) const;
  const VariableInfo* findVariable(std::string_view name) const;
  const Image* findImage(ImageKind kind, std::string_view target) const;
  const Image* findCode(std::string_view target) const;
  /// Whether it holds PTX or relocatable IR, and so no code yet.
  bool needsLinking() const;
  bool operator==(const Container&) const = default;
};

/// The contents of an image of kind FaultSites.
std::string writeFaultSites(const FaultSites& sites);
/// None if the container has no such image.
FaultSites readFaultSites(const Container& container);

std::string writeContainer(const Container& container);

/// The images of the result point into `bytes`.
Result<Container> readContainer(std::string_view bytes);

/// As much of the bytes as the header says, or all of them if it cannot be right.
std::string_view firstContainerIn(std::string_view bytes);

/// From the header of a container that is known only by its address. 0 if there is none there.
uint32_t embeddedContainerVersion(const void* start);

/// Reads a container that is known only by its address, and trusts the size in its header.
Result<Container> readEmbeddedContainer(const void* start);

}  // namespace vernier
