// A Vulkan layer that gives lavapipe exportable semaphores, as real DRM sync objects. It handles them on the submitting
// thread, around a submission that it runs to its end. One instance and one device may use it.

#define VK_NO_PROTOTYPES
#include <fcntl.h>
#include <vulkan/vk_layer.h>
#include <xf86drm.h>

#include <algorithm>
#include <map>
#include <span>
#include <string_view>
#include <vector>

namespace {

struct Exported {
  uint32_t handle = 0;
  bool isTimeline = false;
};

PFN_vkGetInstanceProcAddr nextForInstance;
PFN_vkGetDeviceProcAddr nextForDevice;
VkDevice theDevice;
int node = -1;
std::map<VkSemaphore, Exported> semaphores;

#define NEXT(NAME) reinterpret_cast<PFN_##NAME>(nextForDevice(theDevice, #NAME))

template <typename T>
T* findInChain(const void* next, VkStructureType type) {
  const auto* each = static_cast<const VkBaseInStructure*>(next);
  while (each != nullptr && each->sType != type) each = each->pNext;
  return reinterpret_cast<T*>(const_cast<VkBaseInStructure*>(each));
}

/// Takes this layer's entry off the loader's list.
template <typename Info>
auto* takeLink(const void* next, VkStructureType type) {
  Info* info = findInChain<Info>(next, type);
  while (info->function != VK_LAYER_LINK_INFO) info = findInChain<Info>(info->pNext, type);
  auto* link = info->u.pLayerInfo;
  info->u.pLayerInfo = link->pNext;
  return link;
}

VkResult createInstance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                        VkInstance* instance) {
  nextForInstance = takeLink<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
                        ->pfnNextGetInstanceProcAddr;
  return reinterpret_cast<PFN_vkCreateInstance>(nextForInstance(nullptr, "vkCreateInstance"))(info, allocator,
                                                                                              instance);
}

VkResult createDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo* info, const VkAllocationCallbacks* allocator,
                      VkDevice* device) {
  const auto* link = takeLink<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  nextForDevice = link->pfnNextGetDeviceProcAddr;
  const VkResult result = reinterpret_cast<PFN_vkCreateDevice>(
      link->pfnNextGetInstanceProcAddr(nullptr, "vkCreateDevice"))(physical, info, allocator, device);
  theDevice = *device;
  for (const char* path : {"/dev/dri/renderD128", "/dev/dri/renderD129"}) {
    const int candidate = open(path, O_RDWR | O_CLOEXEC);
    if (uint64_t capable = 0; drmGetCap(candidate, DRM_CAP_SYNCOBJ_TIMELINE, &capable) == 0 && capable != 0)
      node = candidate;
  }
  return node >= 0 ? result : VK_ERROR_INITIALIZATION_FAILED;
}

VkResult createSemaphore(VkDevice device, const VkSemaphoreCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkSemaphore* semaphore) {
  if (findInChain<void>(info->pNext, VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO) == nullptr)
    return NEXT(vkCreateSemaphore)(device, info, allocator, semaphore);
  const auto* type = findInChain<VkSemaphoreTypeCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
  // The driver's semaphore is only a name.
  const VkSemaphoreCreateInfo plain{info->sType, nullptr, 0};
  const VkResult result = NEXT(vkCreateSemaphore)(device, &plain, allocator, semaphore);
  Exported& exported =
      semaphores[*semaphore] = {0, type != nullptr && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE};
  if (drmSyncobjCreate(node, 0, &exported.handle) != 0) return VK_ERROR_UNKNOWN;
  uint64_t initial = exported.isTimeline ? type->initialValue : 0;
  return initial == 0 || drmSyncobjTimelineSignal(node, &exported.handle, &initial, 1) == 0 ? result : VK_ERROR_UNKNOWN;
}

VkResult getSemaphoreFd(VkDevice /*device*/, const VkSemaphoreGetFdInfoKHR* info, int* fd) {
  return drmSyncobjHandleToFD(node, semaphores.at(info->semaphore).handle, fd) == 0 ? VK_SUCCESS : VK_ERROR_UNKNOWN;
}

/// With no time limit. Vulkan counts point 0 as reached, where the kernel would wait for a first fence.
int waitForPoint(uint32_t handle, uint64_t value) {
  if (value == 0) return 0;
  return drmSyncobjTimelineWait(node, &handle, &value, 1, INT64_MAX, DRM_SYNCOBJ_WAIT_FLAGS_WAIT_FOR_SUBMIT, nullptr);
}

VkResult waitSemaphores(VkDevice device, const VkSemaphoreWaitInfo* info, uint64_t timeout) {
  if (info->semaphoreCount != 1 || !semaphores.contains(*info->pSemaphores))
    return NEXT(vkWaitSemaphores)(device, info, timeout);
  return waitForPoint(semaphores.at(*info->pSemaphores).handle, *info->pValues) == 0 ? VK_SUCCESS
                                                                                     : VK_ERROR_DEVICE_LOST;
}

/// Like a real driver, it refuses to wait for a binary semaphore that has no fence yet.
VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo* batches, VkFence fence) {
  if (count != 1) return VK_ERROR_FEATURE_NOT_PRESENT;
  const VkSubmitInfo& batch = *batches;
  const auto* values =
      findInChain<VkTimelineSemaphoreSubmitInfo>(batch.pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
  int failures = 0;
  // Those that were not made for export stay the driver's.
  std::vector<VkSemaphore> waits;
  std::vector<VkSemaphore> signals;
  std::vector<VkPipelineStageFlags> stages;
  std::ranges::copy_if(std::span(batch.pSignalSemaphores, batch.signalSemaphoreCount), std::back_inserter(signals),
                       [](VkSemaphore each) { return !semaphores.contains(each); });
  for (uint32_t index = 0; index < batch.waitSemaphoreCount; ++index) {
    if (!semaphores.contains(batch.pWaitSemaphores[index])) {
      waits.push_back(batch.pWaitSemaphores[index]);
      stages.push_back(batch.pWaitDstStageMask[index]);
      continue;
    }
    auto [handle, isTimeline] = semaphores.at(batch.pWaitSemaphores[index]);
    const uint64_t value = isTimeline ? values->pWaitSemaphoreValues[index] : 0;
    failures |= isTimeline ? waitForPoint(handle, value) : drmSyncobjWait(node, &handle, 1, INT64_MAX, 0, nullptr);
    if (!isTimeline) failures |= drmSyncobjReset(node, &handle, 1);
  }
  const VkSubmitInfo bare{batch.sType,
                          nullptr,
                          static_cast<uint32_t>(waits.size()),
                          waits.data(),
                          stages.data(),
                          batch.commandBufferCount,
                          batch.pCommandBuffers,
                          static_cast<uint32_t>(signals.size()),
                          signals.data()};
  failures |= NEXT(vkQueueSubmit)(queue, 1, &bare, fence);
  failures |= NEXT(vkQueueWaitIdle)(queue);
  for (uint32_t index = 0; index < batch.signalSemaphoreCount; ++index) {
    if (!semaphores.contains(batch.pSignalSemaphores[index])) continue;
    auto [handle, isTimeline] = semaphores.at(batch.pSignalSemaphores[index]);
    uint64_t value = isTimeline ? values->pSignalSemaphoreValues[index] : 0;
    failures |= isTimeline ? drmSyncobjTimelineSignal(node, &handle, &value, 1) : drmSyncobjSignal(node, &handle, 1);
  }
  return failures == 0 ? VK_SUCCESS : VK_ERROR_DEVICE_LOST;
}

PFN_vkVoidFunction forDevice(VkDevice device, const char* text) {
  const std::string_view name = text;
  if (name == "vkGetDeviceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(forDevice);
  if (name == "vkCreateSemaphore") return reinterpret_cast<PFN_vkVoidFunction>(createSemaphore);
  if (name == "vkGetSemaphoreFdKHR") return reinterpret_cast<PFN_vkVoidFunction>(getSemaphoreFd);
  if (name == "vkWaitSemaphores") return reinterpret_cast<PFN_vkVoidFunction>(waitSemaphores);
  if (name == "vkQueueSubmit") return reinterpret_cast<PFN_vkVoidFunction>(submit);
  return nextForDevice(device, text);
}

PFN_vkVoidFunction forInstance(VkInstance instance, const char* text) {
  const std::string_view name = text;
  if (name == "vkGetInstanceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(forInstance);
  if (name == "vkCreateInstance") return reinterpret_cast<PFN_vkVoidFunction>(createInstance);
  if (name == "vkCreateDevice") return reinterpret_cast<PFN_vkVoidFunction>(createDevice);
  return nextForInstance != nullptr ? nextForInstance(instance, text) : nullptr;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] VkResult negotiate(VkNegotiateLayerInterface* interface) {
  interface->loaderLayerInterfaceVersion = 2;
  interface->pfnGetInstanceProcAddr = forInstance;
  interface->pfnGetDeviceProcAddr = forDevice;
  interface->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
