// Code that is compiled at run time, and kept in the disk cache. Any thread may call these, and they take no lock.
#pragma once

#include "common/abi/container.h"
#include "common/settings.h"
#include "runtime/device/compiling/disk_cache.h"

namespace vernier::device {

bool hasCompiler();
Result<DiskCache> openCache(const Settings& settings);

/// As in compiler/jit/.
enum class HelperJob : uint8_t { Link, Split, Part, Read, Resolve, Nvvm };

/// The bytes of the container that the job makes of the request, from the cache or else from the helper. `subject`
/// is for the log. If the helper refuses PTX or relocatable IR, the error's message is the compiler's log.
Result<std::string> compile(HelperJob job, const Container& request, const std::string& target,
                            std::string_view subject);

}  // namespace vernier::device
