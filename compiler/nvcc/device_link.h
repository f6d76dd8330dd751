// Separate compilation. An object file holds its device code as the front end's IR, and names a symbol that only a
// device link defines: the container that all of that code was compiled into.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/result.h"

namespace vernier::compiler {

inline constexpr uint32_t kRelocatableIrVersion = 1;

struct RelocatableUnit {
  std::string id;
  std::string bitcode;
  /// The host's linker may leave such a unit out, so its definitions give way to others.
  bool isFromLibrary;
};

struct RelocatableCode {
  std::vector<RelocatableUnit> units;
  /// False if an earlier device link, whose object is among the inputs, has covered every unit.
  bool needsLinking = false;
};

std::string linkedSymbolOf(const std::string& id);

/// The container that goes into the unit's object file.
std::string packRelocatable(const RelocatableUnit& unit);

/// In object files and static libraries, and in the static libraries that -l and -L name.
Result<RelocatableCode> findRelocatableCode(std::span<const std::string> files,
                                            std::span<const std::string> linkerFlags);

Status linkUnits(std::span<const RelocatableUnit> units, const std::string& bitcodeFile);

/// Writes host IR that defines each unit's symbol as the container.
Status writeLinkedContainer(std::span<const RelocatableUnit> units, const std::string& container,
                            const std::string& bitcodeFile);

}  // namespace vernier::compiler
