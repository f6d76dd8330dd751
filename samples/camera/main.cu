// camera [/dev/videoN] shows a camera's picture with its edges drawn in ink. The kernel reads the DMABUF that the
// camera filled, and writes the texture that OpenGL shows, so no frame is copied.

#include <cuda_gl_interop.h>
#include <libdrm/drm_fourcc.h>
#include <scale.h>

#include "../common/check.h"
#include "../common/display.h"
#include "../common/options.h"
#include "camera.h"

namespace {

constexpr int kTile = 16;

const char* cameraPath = "/dev/video0";

/// Each two pixels of a row take four bytes: Y, U, Y and V.
struct Yuyv {
  __device__ float luma(int x, int y) const { return bytes[min(y, height - 1) * pitch + 2 * min(x, width - 1)]; }
  __device__ uchar4 pair(int x, int y) const { return reinterpret_cast<const uchar4*>(bytes + y * pitch)[x / 2]; }

  const unsigned char* bytes;
  int width;
  int height;
  int pitch;
};

__global__ void drawInInk(Yuyv frame, cudaSurfaceObject_t picture) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= frame.width || y >= frame.height) return;
  const float here = frame.luma(x, y);
  const float edge = fabsf(frame.luma(x + 1, y) - here) + fabsf(frame.luma(x, y + 1) - here);
  const float paper = __saturatef(1.5F - edge / 12);

  // BT.601, in the limited range that webcams use.
  const float luma = (here - 16) / 219;
  const float u = (frame.pair(x, y).y - 128) / 224.0F;
  const float v = (frame.pair(x, y).w - 128) / 224.0F;
  const auto shade = [&](float value) { return static_cast<unsigned char>(lrintf(__saturatef(value) * paper * 255)); };
  const uchar4 colour{shade(luma + 1.402F * v), shade(luma - 0.344F * u - 0.714F * v), shade(luma + 1.772F * u), 255};
  // OpenGL's first row is the lowest.
  surf2Dwrite(colour, picture, x * 4, frame.height - 1 - y);
}

void filter(const Camera& camera, cudaGraphicsResource_t frame, cudaGraphicsResource_t texture) {
  cudaGraphicsResource_t both[] = {frame, texture};
  check(cudaGraphicsMapResources(2, both));
  void* bytes = nullptr;
  check(cudaGraphicsResourceGetMappedPointer(&bytes, nullptr, frame));
  cudaResourceDesc target{};
  target.resType = cudaResourceTypeArray;
  check(cudaGraphicsSubResourceGetMappedArray(&target.res.array.array, texture, 0, 0));
  cudaSurfaceObject_t picture = 0;
  check(cudaCreateSurfaceObject(&picture, &target));
  const Yuyv source{static_cast<unsigned char*>(bytes), static_cast<int>(camera.width), static_cast<int>(camera.height),
                    static_cast<int>(camera.pitch)};
  const dim3 tiles((camera.width + kTile - 1) / kTile, (camera.height + kTile - 1) / kTile);
  drawInInk<<<tiles, dim3(kTile, kTile)>>>(source, picture);
  // This waits for the kernel, so the camera can have its buffer back.
  check(cudaGraphicsUnmapResources(2, both));
  check(cudaDestroySurfaceObject(picture));
}

const char* routeOf(cudaGraphicsResource_t resource) {
  const char* route = nullptr;
  check(scaleGraphicsResourceGetRoute(&route, nullptr, resource));
  return route;
}

void run(Options options) {
  Camera camera(cameraPath);
  Display display("Vernier: camera", camera.width, camera.height, !options.headless);
  if (!display.hasWindow()) options.withoutWindow();

  std::vector<cudaGraphicsResource_t> frames;
  for (const int dmabuf : camera.dmabufs) {
    const scaleDmabufDesc layout{
        camera.width, camera.height, DRM_FORMAT_YUYV, 1, DRM_FORMAT_MOD_LINEAR, {{dmabuf, 0, camera.pitch}}};
    check(scaleGraphicsRegisterDmabuf(&frames.emplace_back(), &layout, cudaGraphicsRegisterFlagsReadOnly));
  }
  cudaGraphicsResource_t texture = nullptr;
  check(cudaGraphicsGLRegisterImage(&texture, display.texture(), GL_TEXTURE_2D,
                                    cudaGraphicsRegisterFlagsSurfaceLoadStore | cudaGraphicsRegisterFlagsWriteDiscard));
  std::printf("Routes: %s from the camera, %s to OpenGL\n", routeOf(frames.front()), routeOf(texture));

  for (long frame = 1;; ++frame) {
    const unsigned index = camera.take();
    filter(camera, frames[index], texture);
    camera.giveBack(index);
    if (!display.present() || frame == options.frames) break;
  }
  for (cudaGraphicsResource_t frame : frames) check(cudaGraphicsUnregisterResource(frame));
  check(cudaGraphicsUnregisterResource(texture));
  if (!options.output.empty()) display.savePng(options.output);
}

}  // namespace

int main(int argc, char** argv) {
  const int paths = argc > 1 && argv[1][0] != '-' ? 1 : 0;
  if (paths != 0) cameraPath = argv[1];
  return runSample("camera", run, argc - paths, argv + paths);
}
