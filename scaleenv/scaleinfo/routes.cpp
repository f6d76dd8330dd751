#include <cuda_gl_interop.h>
#include <scale.h>

#include "scaleenv/scaleinfo/findings.h"
#include "scaleenv/scaleinfo/gl_context.h"

namespace {

template <typename Register>
Route tryRoute(const char* object, Register registerObject) {
  cudaGraphicsResource_t resource = nullptr;
  const char* route = "";
  const char* reason = "";
  if (registerObject(&resource) != cudaSuccess) {
    scalePeekAtLastError(&reason);
    return {object, route, reason};
  }
  scaleGraphicsResourceGetRoute(&route, &reason, resource);
  Route found{object, route, reason};
  cudaGraphicsUnregisterResource(resource);
  return found;
}

}  // namespace

void tryRoutes(Findings& findings) {
  if (!makeGlContextCurrent()) {
    findings.troubles.push_back({"there is no OpenGL context through EGL, so interop was not tried",
                                 "for interop, install Mesa's EGL (libegl-mesa0 and libgl1-mesa-dri)"});
    return;
  }
  findings.renderer = reinterpret_cast<const char*>(GL_CALL(glGetString)(GL_RENDERER));
  constexpr GLuint kName = 1;
  constexpr int kSide = 256;
  GL_CALL(glBindBuffer)(GL_ARRAY_BUFFER, kName);
  GL_CALL(glBufferData)(GL_ARRAY_BUFFER, kSide * kSide, nullptr, GL_DYNAMIC_DRAW);
  GL_CALL(glBindTexture)(GL_TEXTURE_2D, kName);
  GL_CALL(glTexStorage2D)(GL_TEXTURE_2D, 1, GL_RGBA8, kSide, kSide);
  findings.routes = {
      tryRoute("buffer", [](auto* resource) { return cudaGraphicsGLRegisterBuffer(resource, kName, 0); }),
      tryRoute("texture",
               [](auto* resource) { return cudaGraphicsGLRegisterImage(resource, kName, GL_TEXTURE_2D, 0); })};
  if (findings.routes.back().route != "dmabuf")
    findings.troubles.push_back({"OpenGL textures are not shared in place",
                                 "use Mesa 25 or later, drawing on the same GPU, or with /dev/udmabuf on the CPU"});
}
