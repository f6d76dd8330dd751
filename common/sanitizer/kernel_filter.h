// The values of --kernel-name and --kernel-name-exclude.
#pragma once

#include <string>
#include <vector>

#include "common/result.h"

namespace vernier::sanitizer {

/// Cuts KEY=VALUE,KEY=VALUE into its filters, and checks each.
Result<std::vector<std::string>> parseKernelFilters(const std::string& text);

/// Whether one of the filters matches the kernel's symbol, its demangled name, or that without the parameters.
bool matchesAny(const std::vector<std::string>& filters, const std::string& symbol, const std::string& demangled);

}  // namespace vernier::sanitizer
