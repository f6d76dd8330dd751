// Half and bfloat16 for PTX, with the conversions that the headers use.

#include "compiler/devicelib/primitives.h"
#include "runtime/include/vernier/narrow_conversions.h"

EXPORT float __vernier_from_f16(uint16_t bits) { return __vernier::Half::widen(bits); }
EXPORT float __vernier_from_bf16(uint16_t bits) { return __vernier::Bfloat16::widen(bits); }

/// `mode` is a cudaRoundMode.
EXPORT uint16_t __vernier_to_f16(double value, uint32_t mode) { return __vernier::Half::narrow(value, mode); }
EXPORT uint16_t __vernier_to_bf16(double value, uint32_t mode) { return __vernier::Bfloat16::narrow(value, mode); }

EXPORT uint32_t __vernier_atomic_add_f16(void* place, uint32_t bits, uint32_t count) {
  return __vernier::atomicAddNarrow<__vernier::Half>(place, bits, count);
}
EXPORT uint32_t __vernier_atomic_add_bf16(void* place, uint32_t bits, uint32_t count) {
  return __vernier::atomicAddNarrow<__vernier::Bfloat16>(place, bits, count);
}
