// Values of Error::code inside the compiler. They tell nvcc how to show a failure.
#pragma once

namespace vernier::compiler {

/// A child process has already printed the cause.
inline constexpr int kAlreadyReported = 1;
/// The message is complete lines of the form "file:line: error: ...".
inline constexpr int kSourceError = 2;

}  // namespace vernier::compiler
