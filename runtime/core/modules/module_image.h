// The forms in which an application hands over device code.
#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "common/abi/container.h"

namespace vernier::core {

/// Most calls give an image by its address alone, and then its own headers have to be trusted.
struct ModuleImage {
  std::string name;
  const void* start;
  std::optional<size_t> bytes = std::nullopt;
};

/// What compilers put around the device code that a program registers.
struct FatBinaryWrapper {
  bool isOfDeviceLink() const { return version == 2 && inputs != nullptr; }

  int32_t magic;
  int32_t version;
  const void* code;
  /// The fat binaries that NVIDIA's device link was given, and then null.
  const void* const* inputs;
};

struct ModuleFile {
  const char* path;
};

using ModuleSource = std::variant<ModuleImage, ModuleFile>;

/// A container, and the bytes that its images point into unless those are the application's.
struct OwnedContainer {
  static Result<OwnedContainer> read(std::string bytes);
  const Container* operator->() const { return &container; }

  Container container;
  std::unique_ptr<const std::string> bytes = nullptr;
};

/// Copies of the containers in PTX text, a container, a fat binary of NVIDIA's, an ELF file or a static library. PTX is
/// put in one of its own.
Result<std::vector<std::string>> containersIn(const ModuleSource& source);

/// Builds that link at run time add libcudadevrt.a by habit. Ours holds no device code.
bool isDeviceRuntime(const char* path);

/// The inputs of a link as one container, which borrows from them. Code that is linked already can only stand alone.
Result<Container> joinContainers(const std::vector<std::string>& containers);

/// One container that needs no more linking. Its kernels may still have to be compiled.
Result<std::string> linkContainers(const std::vector<std::string>& containers, const std::string& target);

}  // namespace vernier::core
