// Turns a kernel's bad access into an error, and leaves every other crash to the application.
#pragma once

#include <functional>
#include <optional>

namespace vernier::device::host {

/// To be called before each launch, since the application may have put in signal handlers of its own.
void watchForWildPointers();

/// Returns the address that `body` failed to access, if it did. It is then abandoned, with nothing unwound.
std::optional<const void*> catchWildPointer(const std::function<void()>& body);
/// For that body to call. It ends as if it had followed a null pointer.
[[noreturn]] void abandonCaughtBody();

}  // namespace vernier::device::host
