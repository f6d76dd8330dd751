// What nvcc and its plugin agree on about a precompiled prelude that holds the declarations of cuda_fp16.h.
#pragma once

namespace vernier {

inline constexpr const char* kHalvesHeader = "vernier/half.h";

/// clang's exit status if the program must read that header itself.
inline constexpr int kHalvesAreTooEarly = 43;

}  // namespace vernier
