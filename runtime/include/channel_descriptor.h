/* cudaCreateChannelDesc<T>(): the array format whose texel is a T, or that is of the kind T. */
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include "cuda_runtime_api.h"

#ifdef __cplusplus

template <class T>
inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  return cudaCreateChannelDesc(0, 0, 0, 0, cudaChannelFormatKindNone);
}

#define __VERNIER_CHANNEL(TYPE, BITS, COUNT, KIND)                                                              \
  template <>                                                                                                   \
  inline cudaChannelFormatDesc cudaCreateChannelDesc<TYPE>() {                                                  \
    return cudaCreateChannelDesc(BITS, COUNT > 1 ? BITS : 0, COUNT > 2 ? BITS : 0, COUNT > 2 ? BITS : 0, KIND); \
  }
#define __VERNIER_CHANNELS(NAME, SCALAR, BITS, KIND) \
  __VERNIER_CHANNEL(SCALAR, BITS, 1, KIND)           \
  __VERNIER_CHANNEL(NAME##1, BITS, 1, KIND)          \
  __VERNIER_CHANNEL(NAME##2, BITS, 2, KIND)          \
  __VERNIER_CHANNEL(NAME##4, BITS, 4, KIND)
__VERNIER_CHANNEL(char, 8, 1, cudaChannelFormatKindSigned)
__VERNIER_CHANNELS(char, signed char, 8, cudaChannelFormatKindSigned)
__VERNIER_CHANNELS(uchar, unsigned char, 8, cudaChannelFormatKindUnsigned)
__VERNIER_CHANNELS(short, short, 16, cudaChannelFormatKindSigned)
__VERNIER_CHANNELS(ushort, unsigned short, 16, cudaChannelFormatKindUnsigned)
__VERNIER_CHANNELS(int, int, 32, cudaChannelFormatKindSigned)
__VERNIER_CHANNELS(uint, unsigned int, 32, cudaChannelFormatKindUnsigned)
__VERNIER_CHANNELS(float, float, 32, cudaChannelFormatKindFloat)
#undef __VERNIER_CHANNELS
inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return cudaCreateChannelDesc(16, 0, 0, 0, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() {
  return cudaCreateChannelDesc(16, 0, 0, 0, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return cudaCreateChannelDesc(16, 16, 0, 0, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return cudaCreateChannelDesc(16, 16, 16, 16, cudaChannelFormatKindFloat);
}
#undef __VERNIER_CHANNEL

template <enum cudaChannelFormatKind>
inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  return cudaCreateChannelDesc(0, 0, 0, 0, cudaChannelFormatKindNone);
}

#define __VERNIER_KIND(NAME, X, Y, Z, W)                                              \
  template <>                                                                         \
  inline cudaChannelFormatDesc cudaCreateChannelDesc<cudaChannelFormatKind##NAME>() { \
    return cudaCreateChannelDesc(X, Y, Z, W, cudaChannelFormatKind##NAME);            \
  }
__VERNIER_KIND(NV12, 8, 8, 8, 0)
__VERNIER_KIND(UnsignedNormalized8X1, 8, 0, 0, 0)
__VERNIER_KIND(UnsignedNormalized8X2, 8, 8, 0, 0)
__VERNIER_KIND(UnsignedNormalized8X4, 8, 8, 8, 8)
__VERNIER_KIND(UnsignedNormalized16X1, 16, 0, 0, 0)
__VERNIER_KIND(UnsignedNormalized16X2, 16, 16, 0, 0)
__VERNIER_KIND(UnsignedNormalized16X4, 16, 16, 16, 16)
__VERNIER_KIND(SignedNormalized8X1, 8, 0, 0, 0)
__VERNIER_KIND(SignedNormalized8X2, 8, 8, 0, 0)
__VERNIER_KIND(SignedNormalized8X4, 8, 8, 8, 8)
__VERNIER_KIND(SignedNormalized16X1, 16, 0, 0, 0)
__VERNIER_KIND(SignedNormalized16X2, 16, 16, 0, 0)
__VERNIER_KIND(SignedNormalized16X4, 16, 16, 16, 16)
__VERNIER_KIND(UnsignedBlockCompressed1, 8, 8, 8, 8)
__VERNIER_KIND(UnsignedBlockCompressed1SRGB, 8, 8, 8, 8)
__VERNIER_KIND(UnsignedBlockCompressed2, 8, 8, 8, 8)
__VERNIER_KIND(UnsignedBlockCompressed2SRGB, 8, 8, 8, 8)
__VERNIER_KIND(UnsignedBlockCompressed3, 8, 8, 8, 8)
__VERNIER_KIND(UnsignedBlockCompressed3SRGB, 8, 8, 8, 8)
__VERNIER_KIND(UnsignedBlockCompressed4, 8, 0, 0, 0)
__VERNIER_KIND(SignedBlockCompressed4, 8, 0, 0, 0)
__VERNIER_KIND(UnsignedBlockCompressed5, 8, 8, 0, 0)
__VERNIER_KIND(SignedBlockCompressed5, 8, 8, 0, 0)
__VERNIER_KIND(UnsignedBlockCompressed6H, 16, 16, 16, 0)
__VERNIER_KIND(SignedBlockCompressed6H, 16, 16, 16, 0)
__VERNIER_KIND(UnsignedBlockCompressed7, 8, 8, 8, 8)
__VERNIER_KIND(UnsignedBlockCompressed7SRGB, 8, 8, 8, 8)
__VERNIER_KIND(UnsignedNormalized1010102, 10, 10, 10, 2)
#undef __VERNIER_KIND
inline cudaChannelFormatDesc cudaCreateChannelDescNV12() { return cudaCreateChannelDesc<cudaChannelFormatKindNV12>(); }

#endif
#endif
