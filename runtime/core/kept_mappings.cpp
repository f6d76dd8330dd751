#include "runtime/core/kept_mappings.h"

namespace vernier::core {

Status prepareKeptMappings(Context& /*context*/) { return {}; }

Status publishKeptMappings(Context& /*context*/) { return {}; }

}  // namespace vernier::core
