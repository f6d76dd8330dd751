// What keeps a function from being vectorised, whatever its lanes do.
#pragma once

#include "compiler/analysis/scheduling/lockstep.h"

namespace vernier::compiler {

/// An instruction that has no form for a gang.
std::optional<Obstacle> findUnwidenable(Function& function);

/// Says what the function has so much of that it would take too long to compile.
std::optional<std::string> findExcess(const Function& function);

}  // namespace vernier::compiler
