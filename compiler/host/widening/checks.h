#pragma once

#include "compiler/checks/check_calls.h"
#include "compiler/host/lanes/gang_builder.h"

namespace vernier::compiler {

/// Emits one check of compute-sanitizer for all active lanes. Where their values are evenly spaced, it takes no vector.
void widenCheck(GangBuilder& builder, const CheckCall& check);

}  // namespace vernier::compiler
