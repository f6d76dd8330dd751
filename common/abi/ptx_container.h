#pragma once

#include "common/abi/container.h"

namespace vernier {

/// As 10 * major + minor.
inline constexpr unsigned kNewestPtxVersion = 90;
inline constexpr uint64_t kMostPtxBytes = uint64_t{256} << 20;
/// The PTX that nvJitLink gives is its modules with this between them. They are linked when the text is read.
inline constexpr std::string_view kPtxModuleSeparator = "\n// Vernier links the next module with those above.\n";

/// A container of one text of PTX, which it borrows. `name` stands for the text in messages.
inline Container containerOfPtx(const std::string& name, std::string_view text) {
  return {name, {}, {}, {{ImageKind::Ptx, kPtxImageVersion, name, text}}};
}

}  // namespace vernier
