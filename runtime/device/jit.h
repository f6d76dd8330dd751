// Code for a GPU that the program was not built for. A helper process compiles it, so LLVM stays out of this one.
#pragma once

#include "common/container.h"
#include "common/settings.h"
#include "runtime/device/disk_cache.h"

namespace vernier::device {

bool hasCompiler();
Result<DiskCache> openCache(const Settings& settings);

/// From the container, or else from the cache, or else compiled from the container's portable IR.
Result<std::string> amdCodeFor(const Container& container, const std::string& target, const Settings& settings);

}  // namespace vernier::device
