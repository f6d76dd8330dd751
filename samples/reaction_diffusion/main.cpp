// A reaction-diffusion simulation that CUDA draws into an OpenGL texture. Drag the mouse to disturb it; Escape ends it.

#include <cuda_gl_interop.h>
#if __has_include(<scale.h>)
#include <scale.h>
#endif

#include <chrono>
#include <cstdio>
#include <nvtx3/nvtx3.hpp>

#include "../common/check.h"
#include "../common/display.h"
#include "../common/options.h"
#include "simulation.h"

namespace {

constexpr int kWidth = 960;
constexpr int kHeight = 540;
constexpr int kStepsPerFrame = 16;

void describeSetup([[maybe_unused]] cudaGraphicsResource_t resource) {
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0));
  std::printf("Device: %s\n", device.name);
#if __has_include(<scale.h>)
  const char* route = nullptr;
  const char* reason = nullptr;
  check(scaleGraphicsResourceGetRoute(&route, &reason, resource));
  std::printf("Interop route: %s (%s)\n", route, reason);
#endif
  std::fflush(stdout);
}

void drawFrame(const Simulation& simulation, cudaGraphicsResource_t resource) {
  check(cudaGraphicsMapResources(1, &resource));
  cudaResourceDesc target{};
  target.resType = cudaResourceTypeArray;
  check(cudaGraphicsSubResourceGetMappedArray(&target.res.array.array, resource, 0, 0));
  cudaSurfaceObject_t picture = 0;
  check(cudaCreateSurfaceObject(&picture, &target));
  simulation.draw(picture);
  check(cudaGraphicsUnmapResources(1, &resource));
  check(cudaDestroySurfaceObject(picture));
}

void run(Options options) {
  Display display("Vernier: reaction and diffusion", kWidth, kHeight, !options.headless);
  if (!display.hasWindow()) options.withoutWindow();
  cudaGraphicsResource_t resource = nullptr;
  check(cudaGraphicsGLRegisterImage(&resource, display.texture(), GL_TEXTURE_2D,
                                    cudaGraphicsRegisterFlagsSurfaceLoadStore | cudaGraphicsRegisterFlagsWriteDiscard));
  describeSetup(resource);

  Simulation simulation(kWidth, kHeight);
  const auto start = std::chrono::steady_clock::now();
  for (long frames = 1;; ++frames) {
    const nvtx3::scoped_range range("frame");
    if (const auto position = display.pressed()) simulation.drop(position->x, position->y);
    simulation.advance(kStepsPerFrame);
    drawFrame(simulation, resource);
    const bool last = !display.present() || frames == options.frames;
    if (last || frames % Options::kOffScreenFrames == 0) {
      const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
      std::printf("%.1f frames per second (%dx%d, %d steps a frame)\n", static_cast<double>(frames) / seconds.count(),
                  kWidth, kHeight, kStepsPerFrame);
      std::fflush(stdout);
    }
    if (last) break;
  }
  check(cudaGraphicsUnregisterResource(resource));
  if (!options.output.empty()) display.savePng(options.output);
}

}  // namespace

int main(int argc, char** argv) { return runSample("reaction_diffusion", run, argc, argv); }
