// The driver API's names for the formats of arrays.
#pragma once

#include "runtime/driver/twins.h"

namespace vernier::driver {

Result<cudaChannelFormatDesc> channelsOf(CUarray_format name, unsigned count);
/// The reverse, for a format that has been checked.
void split(const cudaChannelFormatDesc& channels, CUarray_format& name, unsigned& count);

}  // namespace vernier::driver
