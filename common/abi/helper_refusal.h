// The one refusal of the helper's that the runtime tells from the others, since CUDA has a code for it.
#pragma once

#include <string_view>

namespace vernier {

/// Its Error::code inside the compiler. The message is as for kSourceError.
inline constexpr int kPtxVersionError = 3;
/// The helper's output then, in place of a container. An exit status could be lost.
inline constexpr std::string_view kPtxVersionOutput = "unsupported PTX version";

}  // namespace vernier
