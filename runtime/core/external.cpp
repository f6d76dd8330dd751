#include "runtime/core/external.h"

#include <fstream>

#include "common/arithmetic.h"
#include "common/kept_descriptor.h"

namespace vernier::core {
namespace {

using Layout = ImageLayout::Kind;

struct Pitches {
  size_t row;
  size_t slice;
};

/// CUDA's call has no pitches, so these are the rules of the drivers that can make such memory: lavapipe in system
/// memory, and RADV's linear layout on a GPU.
Pitches pitchesOf(const ArrayShape& shape, bool inSystemMemory) {
  constexpr size_t kSoftwareBlock = 4;
  constexpr size_t kCacheLine = 64;
  if (!inSystemMemory) return {roundUp(shape.rowBytes(), 256), roundUp(shape.rowBytes(), 256) * shape.rows()};
  const size_t row = roundUp(roundUp(shape.width, kSoftwareBlock) * shape.texelBytes(), kCacheLine);
  return {row, row * (shape.height != 0 ? roundUp(shape.height, kSoftwareBlock) : 1)};
}

/// A GPU's driver may have tiled what it exports, and a mapping of its pages does not tell.
Status checkSoftwareLayout(const OwnedFd& file) {
  std::ifstream info(concat("/proc/self/fdinfo/", file.get()));
  for (std::string word; info >> word;) {
    if (word == "exp_name:" && info >> word && word != "udmabuf" && word != "system") {
      return fail(
          cudaErrorNotSupported, "the memory is from the driver '", word,
          "', whose layout of images this device cannot know; share a buffer, or run Vulkan on the same device");
    }
  }
  return {};
}

/// For memory that a GPU's driver has laid out.
Status checkDriverLayout(const ImageLayout& layout, size_t offset, const ArrayShape& shape, unsigned levels) {
  if (layout.kind == Layout::Unknown)
    return fail(cudaErrorNotSupported,
                "the memory does not say how its image is laid out; give the image a dedicated allocation");
  if (layout.kind == Layout::Compressed || layout.kind == Layout::Unusable || shape.depth != 0 ||
      (layout.kind == Layout::Linear && (levels != 1 || layout.levels != 1))) {
    return fail(cudaErrorNotSupported,
                "a GPU's image can be mapped only if it has two dimensions and no compression, and is either tiled for "
                "this gfx10 or gfx11 GPU or linear with one level");
  }
  if (levels > layout.levels)
    return fail(cudaErrorInvalidValue, "the memory holds an image of ", layout.levels, " levels, not ", levels);
  if (offset != 0 || (layout.kind == Layout::Tiled && (layout.width != shape.width || layout.height != shape.rows()))) {
    return fail(cudaErrorInvalidValue, "the memory holds an image of ", layout.width, " by ", layout.height,
                " at offset 0, not of ", shape.width, " by ", shape.rows(), " at ", offset);
  }
  return {};
}

}  // namespace

Result<std::shared_ptr<ExternalMemory>> ExternalMemory::import(Context& context, int fd, size_t bytes) {
  const size_t available = TRY(DeviceImporter(context.device()).import(fd)).bytes;
  if (bytes == 0 || bytes > available)
    return fail(cudaErrorInvalidValue, "the size is ", bytes, ", and file descriptor ", fd, " holds ", available,
                " bytes");
  OwnedFd file = keepDescriptor(fd);
  if (!file.valid()) return fail(cudaErrorOperatingSystem, "cannot keep file descriptor ", fd, ": ", lastSystemError());
  // Only now is the number certain to be this file's.
  const OwnedFd taken(fd);
  return std::make_shared<ExternalMemory>(context, std::move(file), bytes);
}

/// Each gets a mapping of its own, so that two which overlap are still two allocations.
Result<interop::Storage> ExternalMemory::mapBuffer(size_t offset, size_t bytes) const {
  if (bytes == 0 || !fitsWithin(offset, bytes, bytes_))
    return fail(cudaErrorInvalidValue, bytes, " bytes at offset ", offset, " do not fit external memory of ", bytes_,
                " bytes");
  interop::Storage storage = TRY(DeviceImporter(context_.device()).import(file_.get()));
  storage.address += offset;
  storage.bytes = bytes;
  return storage;
}

Result<std::shared_ptr<MipmappedArray>> ExternalMemory::mapImage(size_t offset, const ArrayShape& shape,
                                                                 unsigned levels, ArrayTable& arrays) const {
  TRY(shape.check(context_.device().properties()));
  if (levels == 0 || levels > shape.mostLevels())
    return fail(cudaErrorInvalidValue, "the image can have from 1 to ", shape.mostLevels(), " levels, not ", levels);
  const interop::Storage whole = TRY(mapBuffer(0, bytes_));
  const bool inSystemMemory = whole.isPinned || whole.isForeign;
  TRY(inSystemMemory ? checkSoftwareLayout(file_) : checkDriverLayout(whole.layout, offset, shape, levels));

  auto image = std::make_shared<MipmappedArray>();
  for (unsigned index = 0; index < levels; ++index) {
    const ArrayShape level = shape.atLevel(index);
    const Pitches pitches = pitchesOf(level, inSystemMemory);
    const size_t bytes =
        whole.layout.kind == Layout::Tiled ? level.rowBytes() * level.rows() : pitches.slice * level.slices();
    if (!fitsWithin(offset, bytes, bytes_))
      return fail(cudaErrorInvalidValue, "level ", index, " needs ", bytes, " bytes at offset ", offset,
                  ", and the memory has ", bytes_);
    interop::Storage storage = whole;
    storage.layout.level = index;
    if (whole.layout.kind != Layout::Tiled) storage.address += offset;
    image->levels.push_back(
        std::make_unique<ListedArray>(arrays, TRY(Array::over(context_, level, std::move(storage), pitches.row,
                                                              pitches.slice, Array::Owner::MipmappedArray))));
    offset += bytes;
  }
  return image;
}

Status waitFor(Stream& stream, const std::shared_ptr<ExternalSemaphore>& external, uint64_t value) {
  std::function<Status()> wait = TRY(external->semaphore->prepareWait(value));
  return waitInStream(stream, [external, wait = std::move(wait)] { return wait(); });
}

Status signal(Stream& stream, const std::shared_ptr<ExternalSemaphore>& external, uint64_t value) {
  if (external->semaphore->isTimeline())
    return waitInStream(stream, [external, value] { return external->semaphore->signal(value); });
  // Vulkan may wait for a binary semaphore only once it holds a fence, and user space can make none that is pending.
  TRY(stream.synchronize());
  return external->semaphore->signal(value);
}

}  // namespace vernier::core
