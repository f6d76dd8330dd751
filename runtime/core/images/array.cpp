#include "runtime/core/images/array.h"

#include <algorithm>

#include "common/arithmetic.h"
#include "common/images/sampler_features.h"
#include "common/row_chain.h"
#include "runtime/core/memory/usage.h"

namespace vernier::core {
namespace {

abi::ImageForm tiledFormOf(ImageLayout::Shape shape) {
  if (shape == ImageLayout::Shape::Plane) return abi::ImageForm::TiledPlane;
  return shape == ImageLayout::Shape::Volume ? abi::ImageForm::TiledVolume : abi::ImageForm::TiledLayers;
}

ImageLayout::Shape hardwareShapeOf(const ArrayShape& shape) {
  if (shape.hasLayers()) return ImageLayout::Shape::Layers;
  return shape.depth != 0 ? ImageLayout::Shape::Volume : ImageLayout::Shape::Plane;
}

std::shared_ptr<device::Memory> countedAsArray(std::unique_ptr<device::Memory> memory, size_t bytes) {
  const auto counted = static_cast<int64_t>(bytes);
  countMemory(MemoryUse::Arrays, counted);
  return {memory.release(), [counted](const device::Memory* freed) {
            countMemory(MemoryUse::Arrays, -counted);
            delete freed;
          }};
}

}  // namespace

Status ArrayShape::check(const cudaDeviceProp& limits) const {
  TRY(checkFormat(format));
  if ((flags & (cudaArraySparse | cudaArrayDeferredMapping)) != 0)
    return fail(cudaErrorNotSupported, "no device has sparse arrays, or arrays whose memory is mapped later");
  constexpr unsigned kKnown = cudaArraySurfaceLoadStore | cudaArrayTextureGather | cudaArrayLayered | cudaArrayCubemap |
                              cudaArrayColorAttachment;
  if ((flags & ~kKnown) != 0 || (hasLayers() && depth == 0))
    return fail(cudaErrorInvalidValue, "flags {} do not apply to an array with a depth of {}", flags, depth);
  if ((flags & cudaArrayCubemap) != 0 &&
      (width != height || depth % 6 != 0 || (depth != 6 && (flags & cudaArrayLayered) == 0)))
    return fail(cudaErrorInvalidValue, "a cube map cannot be {} by {} by {}; it has six square faces", width, height,
                depth);
  if (hasPlanes() && (height == 0 || depth != 0 || (width | height) % 2 != 0))
    return fail(cudaErrorInvalidValue,
                "an array of {} has an even width and height and no depth, and cannot be {} by {} by {}",
                nameOf(format), width, height, depth);
  const auto [maxWidth, maxHeight] = limits.maxSurface2D;
  const int maxDepth = limits.maxSurface3D[2];
  if (width == 0 || std::cmp_greater(width, maxWidth) || std::cmp_greater(height, maxHeight) ||
      std::cmp_greater(depth, maxDepth) || (height == 0 && depth != 0 && !hasLayers())) {
    return fail(cudaErrorInvalidValue, "an array cannot be {} by {} by {}; the largest is {} by {} by {}", width,
                height, depth, maxWidth, maxHeight, maxDepth);
  }
  return {};
}

unsigned ArrayShape::mostLevels() const {
  return hasPlanes() ? 1 : std::bit_width(std::max({width, height, hasLayers() ? 0 : depth}));
}

ArrayShape ArrayShape::atLevel(unsigned level) const {
  const auto halved = [level](size_t size) { return size != 0 ? std::max<size_t>(size >> level, 1) : 0; };
  return {format, halved(width), halved(height), hasLayers() ? depth : halved(depth), flags};
}

Result<std::shared_ptr<Array>> Array::allocate(Context& context, Allocations& allocations, const ArrayShape& shape) {
  return TRY(allocateLevels(context, allocations, shape, 1, Owner::Application)).front();
}

Result<std::vector<std::shared_ptr<Array>>> Array::allocateLevels(Context& context, Allocations& allocations,
                                                                  const ArrayShape& shape, unsigned levels,
                                                                  Owner owner) {
  TRY(shape.check(context.device().properties()));
  ASSERT(levels >= 1 && levels <= shape.mostLevels());
  std::vector<std::shared_ptr<Array>> arrays;
  if (levels > 1 && blockSideOf(shape.format) != 1) {
    // A level may have more than half the blocks of the one before, and the sampler does not read these anyway.
    for (unsigned level = 0; level < levels; ++level)
      arrays.push_back(TRY(allocateLevels(context, allocations, shape.atLevel(level), 1, owner)).front());
    return arrays;
  }
  const std::string& target = context.device().target();
  const unsigned generation =
      levels == 1 || SamplerFeatures::of(target).hasLevelsAndBorders ? imageGenerationOf(target) : 0;
  const std::array size{static_cast<uint32_t>(shape.rowBytes() / shape.texelBytes()),
                        static_cast<uint32_t>(shape.rows()), static_cast<uint32_t>(shape.slices())};
  const ImageLayout::Shape kind = hardwareShapeOf(shape);
  const RowChain chain = RowChain::of(generation, size, kind == ImageLayout::Shape::Volume, shape.texelBytes(), levels);
  const std::shared_ptr<device::Memory> memory =
      countedAsArray(TRY(allocations.obtain(context, chain.bytes, device::MemoryKind::Device)), chain.bytes);

  for (unsigned level = 0; level < levels; ++level) {
    const auto [offset, pitch, slicePitch] = chain.levels[level];
    interop::Storage storage{memory, memory->address() + offset, chain.bytes - offset, false};
    if (generation != 0) storage.layout = ImageLayout::ofChain(generation, kind, size, shape.texelBytes(), levels);
    storage.layout.level = level;
    arrays.push_back(TRY(over(context, shape.atLevel(level), std::move(storage), pitch, slicePitch, owner)));
  }
  return arrays;
}

Result<std::shared_ptr<Array>> Array::over(Context& context, const ArrayShape& shape, interop::Storage storage,
                                           size_t pitch, size_t slicePitch, Owner owner) {
  auto array = std::make_shared<Array>();
  array->context_ = &context;
  array->shape_ = shape;
  array->owner_ = owner;
  TRY(array->moveTo(std::move(storage), pitch, slicePitch));
  return array;
}

Result<std::shared_ptr<Array>> Array::slices(size_t first, size_t count) {
  ArrayShape shape = shape_;
  shape.depth = count;
  return derive(shape, first);
}

Result<std::shared_ptr<Array>> Array::derive(const ArrayShape& shape, size_t firstSlice) {
  auto part = std::make_shared<Array>();
  part->context_ = context_;
  part->shape_ = shape;
  part->owner_ = owner_;
  part->whole_ = shared_from_this();
  part->firstSlice_ = firstSlice;
  addFollower(part);
  TRY(part->follow());
  return part;
}

Status Array::follow() {
  ASSERT(whole_ != nullptr);
  std::unique_lock lock(whole_->mutex_);
  interop::Storage storage = whole_->storage_;
  const size_t pitch = whole_->pitch_;
  const size_t slicePitch = whole_->slicePitch_;
  lock.unlock();
  storage.skipLayers(firstSlice_, slicePitch);
  return moveTo(std::move(storage), pitch, slicePitch);
}

Result<std::shared_ptr<Array>> Array::as(const cudaChannelFormatDesc& format) {
  ArrayShape shape = shape_;
  shape.format = format;
  if (const size_t side = blockSideOf(format); side != blockSideOf(shape_.format)) {
    shape.width = shape_.columns() * side;
    shape.height = shape_.height != 0 ? shape_.rows() * side : 0;
  }
  return derive(shape, 0);
}

Result<cudaArray_t> Array::plane(unsigned index, ArrayTable& table) {
  if (!shape_.hasPlanes()) return fail(cudaErrorInvalidValue, "an array of {} has no planes", nameOf(shape_.format));
  if (index > 1)
    return fail(cudaErrorInvalidValue, "plane {} was asked for, and {} has two", index, nameOf(shape_.format));
  const std::lock_guard lock(mutex_);
  if (planes_[index]) return planes_[index]->handle;
  const ArrayShape shape{{8, index == 0 ? 0 : 8, 0, 0, cudaChannelFormatKindUnsigned},
                         shape_.width >> index,
                         shape_.height >> index,
                         0,
                         shape_.flags};
  interop::Storage storage = storage_;
  storage.layout = {};
  storage.address += index * pitch_ * shape_.height;
  planes_[index] = std::make_shared<ListedArray>(
      table, TRY(over(*context_, shape, std::move(storage), pitch_, pitch_ * shape.height, Owner::PlanarArray)));
  return planes_[index]->handle;
}

Status Array::moveTo(interop::Storage storage, size_t pitch, size_t slicePitch) {
  if (storage.isTiled()) TRY(interop::checkTiledStart(storage.layout, reinterpret_cast<uintptr_t>(storage.address)));
  {
    const std::lock_guard lock(mutex_);
    storage_ = std::move(storage);
    pitch_ = pitch;
    slicePitch_ = slicePitch;
  }
  surface_.reset();
  if (storage_.isTiled()) surface_ = TRY(context_->device().createImageRecord({std::nullopt, {describe()}}));
  for (const std::shared_ptr<ArrayFollower>& follower : followers()) TRY(follower->follow());
  return {};
}

void Array::addFollower(std::weak_ptr<ArrayFollower> follower) {
  const std::lock_guard lock(mutex_);
  if (followers_.size() == followers_.capacity())
    std::erase_if(followers_, [](const auto& each) { return each.expired(); });
  followers_.push_back(std::move(follower));
}

std::vector<std::shared_ptr<ArrayFollower>> Array::followers() {
  std::vector<std::shared_ptr<ArrayFollower>> alive;
  const std::lock_guard lock(mutex_);
  for (const std::weak_ptr<ArrayFollower>& each : followers_) {
    if (std::shared_ptr<ArrayFollower> follower = each.lock()) alive.push_back(std::move(follower));
  }
  return alive;
}

bool Array::isKnownBy(const char* address) {
  {
    const std::lock_guard lock(mutex_);
    if (address >= storage_.address && address < storage_.address + slicePitch_ * shape_.slices()) return true;
  }
  return std::ranges::any_of(followers(), [&](const auto& follower) { return follower->isKnownBy(address); });
}

device::ImageLevel Array::describe() {
  const std::lock_guard lock(mutex_);
  const auto [plain, reading] = plainReadingOf(shape_.format, {});
  abi::ImageDescriptor image{.form = abi::ImageForm::Pitch,
                             .texelBytes = static_cast<uint8_t>(shape_.texelBytes()),
                             .kind = withPacking(static_cast<abi::ChannelKind>(plain.f), packingOf(shape_.format)),
                             .channels = static_cast<uint8_t>(texelBytesOf(plain) * 8 / plain.x),
                             .readsUnit = reading.readMode == cudaReadModeNormalizedFloat,
                             .rowBytes = static_cast<uint32_t>(shape_.width * shape_.texelBytes()),
                             .height = static_cast<uint32_t>(std::max<size_t>(shape_.height, 1)),
                             .pitch = static_cast<uint32_t>(pitch_),
                             .base = storage_.address,
                             .hardware = {},
                             .depth = static_cast<uint32_t>(shape_.slices()),
                             .slicePitch = slicePitch_};
  if (storage_.isTiled()) {
    const ImageLayout& layout = storage_.layout;
    image.form = tiledFormOf(layout.shape);
    // Code that does not know the form must fault, and not read rows.
    image.base = nullptr;
    std::ranges::copy(
        layout.descriptorAt(storage_.address, {TexelCoding::raw(shape_.texelBytes()), layout.shape, 1, image.depth}),
        image.hardware);
  }
  return {image, storage_.address, storage_.layout};
}

Result<Operand> Array::region(size_t x, size_t y, size_t z, device::Extent extent) const {
  if (!fitsWithin(x, extent.rowBytes, shape_.rowBytes()) || !fitsWithin(y, extent.height, shape_.rows())) {
    return fail(cudaErrorInvalidValue,
                "{} rows of {} bytes, at byte {} of row {}, do not fit an array with {} rows of {} bytes",
                extent.height, extent.rowBytes, x, y, shape_.rows(), shape_.rowBytes());
  }
  if (!fitsWithin(z, extent.depth, shape_.slices()))
    return fail(cudaErrorInvalidValue, "{} slices, from slice {} on, do not fit an array with {}", extent.depth, z,
                shape_.slices());
  const device::Rows whole{storage_.address, pitch_, slicePitch_, storage_.isPinned ? nullptr : &context_->device()};
  Operand operand{whole.at(x, y, z), context_};
  if (!surface_) return operand;
  if ((x | extent.rowBytes) % shape_.texelBytes() != 0)
    return fail(cudaErrorInvalidValue, "{} bytes from byte {} on are not whole texels of {}", extent.rowBytes, x,
                shape_.texelBytes());
  operand.rows.tiled = {reinterpret_cast<uintptr_t>(surface_->handle()), static_cast<uint32_t>(shape_.texelBytes()),
                        static_cast<uint32_t>(x), static_cast<uint32_t>(y), static_cast<uint32_t>(z)};
  return operand;
}

}  // namespace vernier::core
