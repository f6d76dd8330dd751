// A kernel moves particles in an OpenGL vertex buffer, and OpenGL draws them from there.

#define GL_GLEXT_PROTOTYPES
#include <cuda_gl_interop.h>

#include <cstddef>

#include "../common/check.h"
#include "../common/display.h"
#include "../common/options.h"

namespace {

constexpr int kSize = 720;
constexpr int kCount = 1 << 16;
constexpr int kBlockSize = 256;

struct Particle {
  float2 position;
  float3 colour;
};

/// Each circles the centre on an ellipse of its own. The ellipses' axes turn with their size, which makes the arms.
__global__ void orbit(Particle* particles, float time) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  const float radius = (index + 1.0F) / kCount;
  const float angle = fmaf(index, 2.399963F, time * 0.3F / (radius + 0.2F));
  const float along = 0.95F * radius * cosf(angle);
  const float across = 0.65F * radius * sinf(angle);
  const float tilt = 7 * radius;
  particles[index] = {{along * cosf(tilt) - across * sinf(tilt), along * sinf(tilt) + across * cosf(tilt)},
                      {0.5F - 0.4F * radius, 0.35F - 0.1F * radius, 0.15F + 0.45F * radius}};
}

void run(Options options) {
  Display display("Vernier: particles", kSize, kSize, !options.headless);
  if (!display.hasWindow()) options.withoutWindow();
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glBufferData(GL_ARRAY_BUFFER, kCount * sizeof(Particle), nullptr, GL_DYNAMIC_DRAW);
  glVertexPointer(2, GL_FLOAT, sizeof(Particle), nullptr);
  glColorPointer(3, GL_FLOAT, sizeof(Particle), reinterpret_cast<void*>(offsetof(Particle, colour)));
  glEnableClientState(GL_VERTEX_ARRAY);
  glEnableClientState(GL_COLOR_ARRAY);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);

  cudaGraphicsResource_t resource = nullptr;
  check(cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsWriteDiscard));
  for (long frame = 1;; ++frame) {
    void* particles = nullptr;
    size_t bytes = 0;
    check(cudaGraphicsMapResources(1, &resource));
    check(cudaGraphicsResourceGetMappedPointer(&particles, &bytes, resource));
    orbit<<<kCount / kBlockSize, kBlockSize>>>(static_cast<Particle*>(particles), frame / 60.0F);
    check(cudaGraphicsUnmapResources(1, &resource));

    display.drawIntoTexture();
    glClear(GL_COLOR_BUFFER_BIT);
    glDrawArrays(GL_POINTS, 0, kCount);
    if (!display.present() || frame == options.frames) break;
  }
  check(cudaGraphicsUnregisterResource(resource));
  if (!options.output.empty()) display.savePng(options.output);
}

}  // namespace

int main(int argc, char** argv) { return runSample("particles", run, argc, argv); }
