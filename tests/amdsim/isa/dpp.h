// Data-parallel primitives: an instruction's first source comes from another lane of the same row of 16.
#pragma once

#include "tests/amdsim/isa/wave.h"

namespace vernier::amdsim {

void executeWithDpp(Wave& wave, Instruction instruction);

}  // namespace vernier::amdsim
