#include "interop/gl/buffer.h"
#include "interop/gl/image.h"

using namespace vernier::interop;

extern "C" __attribute__((visibility("default"))) const Plugin* vernierInteropPlugin(uint32_t interfaceVersion) {
  static constexpr Plugin kPlugin{.shareGlBuffer = gl::shareBuffer, .shareGlImage = gl::shareImage};
  return interfaceVersion == kInterfaceVersion ? &kPlugin : nullptr;
}
