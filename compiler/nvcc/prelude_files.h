// What the precompiled preludes of NVRTC and of builds have in common.
#pragma once

#include "common/system/process.h"
#include "compiler/support/process.h"
#include "compiler/support/toolkit.h"

namespace vernier::compiler {

/// A precompiled header holds the paths of its sources. This one stands for the toolkit's folder, wherever that is.
inline constexpr const char* kMovableHeaders = "/vernier-toolkit/include";

/// Which of the two paths clang gives a header there.
enum class HeaderNames : uint8_t { Movable, Real };

/// Where the toolkit has the prelude for clang's command, if it has one. Commands that would read the prelude alike get
/// the same file.
std::filesystem::path preludeFileFor(const Command& frontEnd, const Toolkit& toolkit);

/// Makes the command find the toolkit's headers at kMovableHeaders. Returns what has to be its standard input.
Result<MemoryFile> addMovableHeaders(Command& command, const Toolkit& toolkit, HeaderNames names);

/// Adds the options that name the output to a command for an empty file, and runs it.
Status writePrelude(Command frontEnd, const Toolkit& toolkit, const std::filesystem::path& file);

/// Makes the command read the file, or fail if clang or a header has changed since it was written.
void addPrelude(Command& command, const std::filesystem::path& file);

/// Passes on what a successful attempt has written. Returns false if that cannot be read.
bool printWarnings(const MemoryFile& log);

}  // namespace vernier::compiler
