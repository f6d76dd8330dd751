#pragma once

#include <driver_types.h>

namespace vernier::device {

/// What every device reports: compute capability 8.6, with its limits. A feature that the runtime lacks reads as 0.
cudaDeviceProp commonProperties();

}  // namespace vernier::device
