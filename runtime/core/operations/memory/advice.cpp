#include "runtime/core/operations/memory/advice.h"

#include <algorithm>

#include "runtime/core/operations/checks.h"
#include "runtime/core/runtime.h"
#include "runtime/device/migration.h"

namespace vernier::core {
namespace {

using Part = Advice::Part;

Result<Allocation> managedRange(const void* pointer, size_t bytes) {
  const std::optional<Allocation> found = Runtime::instance().allocations.find(pointer);
  if (!found || !found->isManaged()) return fail(cudaErrorInvalidValue, "{} is not managed memory", pointer);
  TRY(found->checkRange(pointer, bytes));
  return *found;
}

Status forEachPart(const void* pointer, size_t bytes, auto visit) {
  const Allocation allocation = TRY(managedRange(pointer, bytes));
  ASSERT(allocation.advice != nullptr);
  Status status;
  allocation.advice->forEach(allocation.offsetOf(pointer), bytes, [&](Part& part, size_t offset, size_t size) {
    if (status.ok()) status = visit(part, std::span<const char>(allocation.address + offset, size));
  });
  return status;
}

Status checkDeviceOrCpu(int device) {
  if (device != cudaCpuDeviceId) TRY(Runtime::instance().context(device));
  return {};
}

int deviceAt(cudaMemLocation location) {
  if (location.type == cudaMemLocationTypeInvalid) return cudaInvalidDeviceId;
  return location.type == cudaMemLocationTypeDevice ? location.id : cudaCpuDeviceId;
}

/// Any device can move memory to the host. Null if memory never moves.
Result<device::Migration*> migrationFor(Context& current, int device) {
  return (device >= 0 ? *TRY(Runtime::instance().context(device)) : current).device().migration();
}

Status placeAsAdvised(Context& current, const Part& advice, std::span<const char> range) {
  using device::Placement;
  device::Migration* migration = TRY(migrationFor(current, advice.preferredLocation));
  if (migration == nullptr) return {};
  // A device that is to have its own mapping takes no fault, and so draws no pages to itself.
  const bool isMapped = std::ranges::any_of(advice.accessedBy, [](int device) { return device >= 0; });
  Placement placement = isMapped ? Placement::Settled : Placement::Automatic;
  if (advice.preferredLocation != cudaInvalidDeviceId)
    placement = advice.preferredLocation == cudaCpuDeviceId ? Placement::Host : Placement::ThisDevice;
  // CUDA gives each reader a copy. With only one, it is best in VRAM.
  if (advice.isReadMostly && placement != Placement::ThisDevice) placement = Placement::Automatic;
  return migration->place(range, placement, advice.isReadMostly);
}

Status prefetch(Context& context, const void* pointer, size_t bytes, int device, Stream& stream) {
  TRY(checkDeviceOrCpu(device));
  TRY(forEachPart(pointer, bytes, [&](Part& part, std::span<const char>) {
    part.lastPrefetchLocation = device;
    return Status();
  }));
  device::Migration* migration = TRY(migrationFor(context, device));
  // A graph has no node for it. Its kernels get their memory as any others do.
  if (migration == nullptr || bytes == 0 || stream.isCaptured) return {};
  TRY(stream.submit(device::HostCall{[=, range = std::span(static_cast<const char*>(pointer), bytes)] {
    std::ignore = migration->prefetch(range, device == cudaCpuDeviceId);
  }}));
  return {};
}

/// What holds for the whole range.
Result<Part> commonAdvice(const void* pointer, size_t bytes) {
  std::optional<Part> common;
  TRY(forEachPart(pointer, bytes, [&](const Part& part, std::span<const char>) {
    if (!common) common = part;
    common->isReadMostly = common->isReadMostly && part.isReadMostly;
    for (const auto location : {&Part::preferredLocation, &Part::lastPrefetchLocation}) {
      if ((*common).*location != part.*location) (*common).*location = cudaInvalidDeviceId;
    }
    std::erase_if(common->accessedBy, [&](int device) { return !part.accessedBy.contains(device); });
    return Status();
  }));
  if (!common) return fail(cudaErrorInvalidValue, "the range is empty");
  return *common;
}

cudaMemLocationType locationTypeOf(int device) {
  if (device == cudaInvalidDeviceId) return cudaMemLocationTypeInvalid;
  return device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
}

Status readAttribute(void* data, size_t dataBytes, cudaMemRangeAttribute attribute, const Part& advice) {
  TRY(notNull(data, "data"));
  const std::span numbers(static_cast<int*>(data), dataBytes / sizeof(int));
  const bool isList = attribute == cudaMemRangeAttributeAccessedBy;
  if (numbers.empty() || dataBytes != (isList ? numbers.size_bytes() : sizeof(int)))
    return fail(cudaErrorInvalidValue, "attribute {} does not take {} bytes", static_cast<int>(attribute), dataBytes);
  switch (attribute) {
    case cudaMemRangeAttributeReadMostly: numbers[0] = advice.isReadMostly ? 1 : 0; return {};
    case cudaMemRangeAttributePreferredLocationType: numbers[0] = locationTypeOf(advice.preferredLocation); return {};
    case cudaMemRangeAttributeLastPrefetchLocationType:
      numbers[0] = locationTypeOf(advice.lastPrefetchLocation);
      return {};
    case cudaMemRangeAttributePreferredLocationId:
    case cudaMemRangeAttributePreferredLocation: numbers[0] = advice.preferredLocation; return {};
    case cudaMemRangeAttributeLastPrefetchLocationId:
    case cudaMemRangeAttributeLastPrefetchLocation: numbers[0] = advice.lastPrefetchLocation; return {};
    case cudaMemRangeAttributeAccessedBy:
      std::ranges::fill(numbers, cudaInvalidDeviceId);
      std::copy_n(advice.accessedBy.begin(), std::min(numbers.size(), advice.accessedBy.size()), numbers.begin());
      return {};
  }
  return fail(cudaErrorInvalidValue, "{} is not a cudaMemRangeAttribute", static_cast<int>(attribute));
}

}  // namespace

Status prefetchToDevice(Context& context, const void* pointer, size_t bytes, int device, cudaStream_t stream) {
  const std::shared_ptr<Stream> on = TRY(Runtime::instance().stream(stream));
  return prefetch(context, pointer, bytes, device, *on);
}

Status prefetchToLocation(Context& context, const void* pointer, size_t bytes, cudaMemLocation location, unsigned flags,
                          cudaStream_t stream) {
  const std::shared_ptr<Stream> on = TRY(Runtime::instance().stream(stream));
  TRY(checkFlags(flags, 0));
  return prefetch(context, pointer, bytes, deviceAt(location), *on);
}

Status adviseForDevice(Context& context, const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device) {
  if (advice < cudaMemAdviseSetReadMostly || advice > cudaMemAdviseUnsetAccessedBy)
    return fail(cudaErrorInvalidValue, "{} is not a cudaMemoryAdvise", static_cast<int>(advice));
  if (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy)
    TRY(checkDeviceOrCpu(device));
  return forEachPart(pointer, bytes, [&](Part& part, std::span<const char> range) {
    if (advice <= cudaMemAdviseUnsetReadMostly) part.isReadMostly = advice == cudaMemAdviseSetReadMostly;
    if (advice == cudaMemAdviseSetPreferredLocation) part.preferredLocation = device;
    if (advice == cudaMemAdviseUnsetPreferredLocation) part.preferredLocation = cudaInvalidDeviceId;
    if (advice == cudaMemAdviseSetAccessedBy) part.accessedBy.insert(device);
    if (advice == cudaMemAdviseUnsetAccessedBy) part.accessedBy.erase(device);
    return placeAsAdvised(context, part, range);
  });
}

Status prefetchBatch(Context& context, Ranges ranges, Destinations destinations, unsigned long long flags,
                     cudaStream_t stream) {
  if (flags != 0) return fail(cudaErrorInvalidValue, "the flags are {}, and must be 0", flags);
  if (ranges.pointers == nullptr || ranges.sizes == nullptr || destinations.list == nullptr ||
      destinations.starts == nullptr || ranges.count == 0 || destinations.count == 0)
    return fail(cudaErrorInvalidValue, "a list of the batch is null or empty");
  const std::span starts(destinations.starts, destinations.count);
  if (starts.front() != 0 || starts.back() >= ranges.count ||
      std::ranges::adjacent_find(starts, std::greater_equal()) != starts.end())
    return fail(cudaErrorInvalidValue, "the indices of the locations must rise from 0, and stay below {}",
                ranges.count);
  for (size_t index = 0; index < ranges.count; ++index) {
    const cudaMemLocation location = destinations.list[std::ranges::upper_bound(starts, index) - starts.begin() - 1];
    TRY(prefetchToLocation(context, ranges.pointers[index], ranges.sizes[index], location, 0, stream));
  }
  return {};
}

Status adviseForLocation(Context& context, const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                         cudaMemLocation location) {
  return adviseForDevice(context, pointer, bytes, advice, deviceAt(location));
}

Status readRangeAttribute(void* data, size_t dataBytes, cudaMemRangeAttribute attribute, const void* pointer,
                          size_t bytes) {
  return readAttribute(data, dataBytes, attribute, TRY(commonAdvice(pointer, bytes)));
}

Status readRangeAttributes(void** data, const size_t* dataBytes, const cudaMemRangeAttribute* attributes, size_t count,
                           const void* pointer, size_t bytes) {
  if (data == nullptr || dataBytes == nullptr || attributes == nullptr)
    return fail(cudaErrorInvalidValue, "one of the three lists is null");
  const Part advice = TRY(commonAdvice(pointer, bytes));
  for (size_t index = 0; index < count; ++index)
    TRY(readAttribute(data[index], dataBytes[index], attributes[index], advice));
  return {};
}

Status attachMemory(Context& context, cudaStream_t stream, void* pointer, size_t bytes, unsigned flags) {
  const bool isLegacy = TRY(Runtime::instance().stream(stream)) == context.legacyStream();
  TRY(managedRange(pointer, bytes));
  if (flags == cudaMemAttachGlobal || flags == cudaMemAttachHost || (flags == cudaMemAttachSingle && !isLegacy))
    return {};
  return fail(cudaErrorInvalidValue, "flags {} are not a way to attach memory to this stream", flags);
}

}  // namespace vernier::core
