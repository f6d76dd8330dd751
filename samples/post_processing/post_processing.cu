// OpenGL draws a scene into a renderbuffer. A kernel reads that as a texture, and writes it, rippled and with a glow,
// to the texture that is shown.

#define GL_GLEXT_PROTOTYPES
#include <cuda_gl_interop.h>

#include "../common/check.h"
#include "../common/display.h"
#include "../common/options.h"

namespace {

constexpr int kSize = 512;
constexpr int kTile = 16;

__global__ void rippleAndGlow(cudaTextureObject_t scene, cudaSurfaceObject_t picture, float time) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const float x = column + 4 * sinf(row * 0.06F + time);
  const float y = row + 4 * cosf(column * 0.06F + time);
  float4 sum = tex2D<float4>(scene, x, y);
  for (int tap = 0; tap < 4; ++tap) {
    const float4 near = tex2D<float4>(scene, x + tap % 2 * 12 - 6, y + (tap < 2 ? -6 : 6));
    sum = {sum.x + near.x / 8, sum.y + near.y / 8, sum.z + near.z / 8, 1};
  }
  surf2Dwrite(make_uchar4(fminf(sum.x, 1) * 255, fminf(sum.y, 1) * 255, fminf(sum.z, 1) * 255, 255), picture,
              column * 4, row);
}

void drawScene(GLuint framebuffer, float time) {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  glViewport(0, 0, kSize, kSize);
  glClear(GL_COLOR_BUFFER_BIT);
  glLoadIdentity();
  glRotatef(20 * time, 0, 0, 1);
  glBegin(GL_TRIANGLES);
  for (int corner = 0; corner < 3; ++corner) {
    glColor3f(corner == 0 ? 1 : 0, corner == 1 ? 1 : 0, corner == 2 ? 1 : 0);
    glVertex2f(0.9F * cosf(corner * 2.094F), 0.9F * sinf(corner * 2.094F));
  }
  glEnd();
}

cudaResourceDesc arrayOf(cudaGraphicsResource_t mapped) {
  cudaResourceDesc description{};
  description.resType = cudaResourceTypeArray;
  check(cudaGraphicsSubResourceGetMappedArray(&description.res.array.array, mapped, 0, 0));
  return description;
}

void postProcess(cudaGraphicsResource_t (&resources)[2], float time) {
  check(cudaGraphicsMapResources(2, resources));
  const cudaResourceDesc source = arrayOf(resources[0]);
  const cudaResourceDesc target = arrayOf(resources[1]);
  cudaTextureDesc sampling{};
  sampling.filterMode = cudaFilterModeLinear;
  sampling.readMode = cudaReadModeNormalizedFloat;
  cudaTextureObject_t scene = 0;
  cudaSurfaceObject_t picture = 0;
  check(cudaCreateTextureObject(&scene, &source, &sampling, nullptr));
  check(cudaCreateSurfaceObject(&picture, &target));
  rippleAndGlow<<<dim3(kSize / kTile, kSize / kTile), dim3(kTile, kTile)>>>(scene, picture, time);
  check(cudaGraphicsUnmapResources(2, resources));
  check(cudaDestroyTextureObject(scene));
  check(cudaDestroySurfaceObject(picture));
}

void run(Options options) {
  Display display("Vernier: post-processing", kSize, kSize, !options.headless);
  if (!display.hasWindow()) options.withoutWindow();
  GLuint renderbuffer = 0;
  GLuint framebuffer = 0;
  glGenRenderbuffers(1, &renderbuffer);
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, kSize, kSize);
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);

  cudaGraphicsResource_t resources[2]{};
  check(cudaGraphicsGLRegisterImage(&resources[0], renderbuffer, GL_RENDERBUFFER, cudaGraphicsRegisterFlagsReadOnly));
  check(cudaGraphicsGLRegisterImage(&resources[1], display.texture(), GL_TEXTURE_2D,
                                    cudaGraphicsRegisterFlagsSurfaceLoadStore | cudaGraphicsRegisterFlagsWriteDiscard));
  for (long frame = 1;; ++frame) {
    drawScene(framebuffer, frame / 30.0F);
    postProcess(resources, frame / 30.0F);
    if (!display.present() || frame == options.frames) break;
  }
  for (cudaGraphicsResource_t resource : resources) check(cudaGraphicsUnregisterResource(resource));
  if (!options.output.empty()) display.savePng(options.output);
}

}  // namespace

int main(int argc, char** argv) { return runSample("post_processing", run, argc, argv); }
