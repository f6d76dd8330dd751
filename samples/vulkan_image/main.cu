// A kernel draws a Julia set straight into a Vulkan image, and Vulkan shows it.

#include <stb_image_write.h>

#include <cstring>
#include <optional>

#include "../common/check.h"
#include "../common/options.h"
#include "window.h"

namespace {

constexpr uint32_t kSize = 512;
constexpr int kTile = 16;

__global__ void drawJulia(cudaSurfaceObject_t picture, float time) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const float2 constant{0.7885F * cosf(time), 0.7885F * sinf(time)};
  float2 z{3.2F * column / kSize - 1.6F, 3.2F * row / kSize - 1.6F};
  int steps = 0;
  for (; steps < 63 && z.x * z.x + z.y * z.y < 4; ++steps)
    z = {z.x * z.x - z.y * z.y + constant.x, 2 * z.x * z.y + constant.y};
  surf2Dwrite(make_uchar4(steps * 4, steps * steps / 16, min(steps * 12, 255), 255), picture, column * 4, row);
}

/// The two APIs name a device by the same UUID.
void chooseSameDevice(const Vulkan& vulkan) {
  int count = 0;
  check(cudaGetDeviceCount(&count));
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, device));
    if (std::memcmp(properties.uuid.bytes, vulkan.uuid().data(), sizeof properties.uuid) == 0)
      check(cudaSetDevice(device));
  }
}

cudaSurfaceObject_t surfaceOver(const Vulkan& vulkan, const Vulkan::Image& image) {
  const cudaExternalMemoryHandleDesc handle{.type = cudaExternalMemoryHandleTypeOpaqueFd,
                                            .handle = {vulkan.exportFd(image.memory)},
                                            .size = image.memory.bytes,
                                            .flags = cudaExternalMemoryDedicated};
  cudaExternalMemory_t memory = nullptr;
  check(cudaImportExternalMemory(&memory, &handle));

  cudaExternalMemoryMipmappedArrayDesc shape{};
  shape.formatDesc = cudaCreateChannelDesc<uchar4>();
  shape.extent = make_cudaExtent(kSize, kSize, 0);
  shape.flags = cudaArraySurfaceLoadStore;
  shape.numLevels = 1;
  cudaMipmappedArray_t levels = nullptr;
  check(cudaExternalMemoryGetMappedMipmappedArray(&levels, memory, &shape));
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  check(cudaGetMipmappedArrayLevel(&resource.res.array.array, levels, 0));
  cudaSurfaceObject_t surface = 0;
  check(cudaCreateSurfaceObject(&surface, &resource));
  return surface;
}

/// Tells Vulkan that a frame is drawn: by a timeline semaphore, or by waiting where the driver cannot export one.
class Handover {
 public:
  explicit Handover(const Vulkan& vulkan) {
    if (!vulkan.has("VK_KHR_external_semaphore_fd")) return;
    waits.push_back(vulkan.createSemaphore(true, true));
    const cudaExternalSemaphoreHandleDesc handle{
        .type = cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd, .handle = {vulkan.exportFd(waits[0])}, .flags = 0};
    check(cudaImportExternalSemaphore(&semaphore_, &handle));
  }

  void signal(uint64_t frame) const {
    cudaExternalSemaphoreSignalParams parameters{};
    parameters.params.fence.value = frame;
    check(waits.empty() ? cudaDeviceSynchronize() : cudaSignalExternalSemaphoresAsync(&semaphore_, &parameters, 1));
  }

  std::vector<VkSemaphore> waits;

 private:
  cudaExternalSemaphore_t semaphore_ = nullptr;
};

void run(Options options) {
  const std::vector<const char*> forWindows =
      options.headless ? std::vector<const char*>() : Window::instanceExtensions();
  Vulkan vulkan(forWindows);
  std::optional<Window> window;
  if (forWindows.empty()) options.withoutWindow();
  if (!forWindows.empty()) window.emplace(vulkan, VkExtent2D{kSize, kSize});
  chooseSameDevice(vulkan);
  const Vulkan::Image image = vulkan.createImage(VK_FORMAT_R8G8B8A8_UNORM, {kSize, kSize, 1}, 1, 1,
                                                 VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT);
  const cudaSurfaceObject_t picture = surfaceOver(vulkan, image);
  const Handover handover(vulkan);

  long frame = 1;
  for (;; ++frame) {
    drawJulia<<<dim3(kSize / kTile, kSize / kTile), dim3(kTile, kTile)>>>(picture, 2 + frame / 200.0F);
    handover.signal(frame);
    if ((window && !window->present(image.handle, handover.waits, frame)) || frame == options.frames) break;
  }
  if (options.output.empty()) return;
  const Vulkan::Buffer pixels = vulkan.createBuffer(4 * kSize * kSize);
  const VkBufferImageCopy region{0, 0, 0, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, {}, {kSize, kSize, 1}};
  vulkan.submit(
      [&](VkCommandBuffer commands) {
        vkCmdCopyImageToBuffer(commands, image.handle, VK_IMAGE_LAYOUT_GENERAL, pixels.handle, 1, &region);
      },
      handover.waits, {}, frame);
  vulkan.finish();
  if (stbi_write_png(options.output.c_str(), kSize, kSize, 4, pixels.contents, 4 * kSize) == 0)
    throw std::runtime_error("cannot write '" + options.output + "'");
  std::printf("Saved %s\n", options.output.c_str());
}

}  // namespace

int main(int argc, char** argv) { return runSample("vulkan_image", run, argc, argv); }
