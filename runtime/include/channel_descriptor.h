/* cudaCreateChannelDesc<T>(): the array format whose texel is a T. */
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

#endif
#endif
