#include "runtime/core/graphics/kept_mapping.h"

#include <algorithm>
#include <cstring>

#include "runtime/core/graphics/exchange.h"
#include "runtime/core/handles/memory_hook.h"
#include "runtime/core/memory/kept_buffers.h"

namespace vernier::core {
namespace {

constexpr const char* kNoContext =
    "kernels have only a copy of it, and the OpenGL context that mapped it is not current on this thread";

/// Whether one of the ends of a copy or fill, or one of the words of a launch's parameters, passes the test.
bool anyAddress(const device::Command& command, auto test) {
  if (const auto* copy = std::get_if<device::Copy>(&command)) return test(copy->to.address) || test(copy->from.address);
  if (const auto* fill = std::get_if<device::Fill>(&command)) return test(fill->to.address);
  const auto* launch = std::get_if<device::Launch>(&command);
  if (launch == nullptr) return false;
  for (size_t offset = 0; offset + sizeof(char*) <= launch->parameters.size(); offset += sizeof(char*)) {
    const char* word = nullptr;
    std::memcpy(static_cast<void*>(&word), &launch->parameters[offset], sizeof word);
    if (test(word)) return true;
  }
  return false;
}

}  // namespace

KeptMapping::KeptMapping(interop::SharedObject& object, std::recursive_mutex& mutex)
    : object_(object), mirror_(object.mirror()), mutex_(mutex) {
  if (needsWatching() || memoryHook != nullptr) addWorkListener(*this);
}

KeptMapping::~KeptMapping() {
  removeWorkListener(*this);
  forgetKeptBuffer(this);
  // Unregistering succeeds even when the object or its context has gone.
  if (isMapped_) std::ignore = unmap();
}

Result<OwnedFd> KeptMapping::map(bool isReadOnly) {
  const ExchangeScope exchange(Exchange::Kind::Map, object_);
  const bool mayLackWrites = hasBaseline_ && !unpublished_.empty();
  if (mayLackWrites && mirror_->isOnHost()) findChanges();
  OwnedFd fence;
  if (hasBaseline_ && (isUsedUnmapped_ || (mayLackWrites && !followsRules()))) {
    TRY(mirror_->reconcile());
  } else {
    fence = TRY(object_.acquire());
    if (std::exchange(hasBaseline_, false)) mirror_->forget();
    unpublished_.clear();
  }
  context_ = object_.currentContext();
  ++maps_;
  isMapped_ = true;
  if (buffer_) tellOfMemory(MemoryEvent::Mapped, {buffer_->address, buffer_->bytes});
  isReadOnly_ = isReadOnly;
  preparedFor_ = Use::None;
  return fence;
}

Status KeptMapping::unmap() {
  const ExchangeScope exchange(Exchange::Kind::Unmap, object_);
  std::vector<device::Point> unfinished = unfinishedWork();
  if (hasBaseline_) {
    if (const Status status = findChanges() ? mirror_->reconcile() : Status(); !status.ok()) {
      Error error = status.error();
      if (error.code == cudaErrorMapBufferObjectFailed) error.code = cudaErrorUnmapBufferObjectFailed;
      return error;
    }
  } else if (mirror_ == nullptr || !isReadOnly_ || !unpublished_.empty()) {
    // Another stream may still be writing.
    TRY(unfinished.empty() ? object_.release() : writeBack());
  }
  unpublished_ = hasBaseline_ ? std::move(unfinished) : std::vector<device::Point>();
  isMapped_ = false;
  if (buffer_) tellOfMemory(MemoryEvent::Unmapped, {buffer_->address, buffer_->bytes});
  preparedFor_ = Use::None;
  return {};
}

void KeptMapping::handOut(Allocation buffer) {
  if (needsWatching()) keepBuffer(this, buffer);
  buffer_ = std::move(buffer);
}

bool KeptMapping::isNamedBy(const device::Command& command) const {
  return anyAddress(command, [&](const char* address) {
    return (buffer_ && buffer_->offsetOf(address) < buffer_->bytes) ||
           std::ranges::any_of(arrays_, [&](const auto& array) { return array->isKnownBy(address); });
  });
}

Error KeptMapping::unusable(const std::string& cause) const {
  return fail(isMapped_ ? cudaErrorMapBufferObjectFailed : cudaErrorNotMapped,
              "work uses a graphics resource that {}, and on the {} route it cannot: {}",
              isMapped_ ? "was left mapped" : "is not mapped", kInteropRouteNames[static_cast<size_t>(object_.route)],
              cause);
}

Status KeptMapping::beforeWork(const device::Command& command) {
  const std::lock_guard lock(mutex_);
  if (!isHandedOut()) return {};
  const bool isNamed = isNamedBy(command);
  if (isNamed && maps_ != 0 && !isMapped_ && !(buffer_ && std::holds_alternative<device::Launch>(command)))
    tellOfMemory(MemoryEvent::NamedWhileUnmapped, {});
  if (!needsWatching()) return {};
  if (mirror_ != nullptr) return prepareCopy(isNamed ? Use::Named : Use::Possible);
  return isNamed && maps_ == 1 && hasContext() ? checkStorage() : Status();
}

/// Borrowed storage that has been freed may be anything by now.
Status KeptMapping::checkStorage() {
  if (const Result<OwnedFd> acquired = object_.acquire(); !acquired.ok()) return unusable(acquired.error().message);
  if (buffer_ && buffer_->address == TRY(object_.view(0)).storage.address) return {};
  return unusable("glBufferData has given the buffer new storage; map it again");
}

Status KeptMapping::prepareCopy(Use use) {
  const ExchangeScope exchange(Exchange::Kind::Refresh, object_);
  const bool isNamed = use == Use::Named;
  const bool isOnHost = mirror_->isOnHost();
  if (isNamed) wasNamed_ = true;
  if (isNamed && !isMapped_) isUsedUnmapped_ = true;
  // Parameters may hold an address that the kernel does not use. If a later look at the copy can tell, that is left to
  // it.
  const bool mustSucceed = isNamed && (maps_ == 1 || (!isMapped_ && !isOnHost));
  const bool isHere = hasContext();
  if (!isHere && !isMapped_ && mustSucceed) return unusable(kNoContext);
  isStranded_ = !isHere && (isStranded_ || unpublished_.empty());

  const bool wantsBaseline = followsRules() ? isOnHost && (!isMapped_ || isReadOnly_) : isOnHost || isHere;
  if (!hasBaseline_ && wantsBaseline && unpublished_.empty()) TRY(takeBaseline());
  if (!hasBaseline_ || !isHere || (followsRules() && wasNamed_ && !isNamed)) return {};

  // A program that never waits still shows each frame, when it starts the next.
  const bool hasNewFrame = isNamed && !followsRules() && !unpublished_.empty() && unfinishedWork().empty();
  if (preparedFor_ >= use && !hasNewFrame) return {};
  if (const Status status = mirror_->reconcile(); !status.ok() && mustSucceed) return unusable(status.error().message);
  preparedFor_ = use;
  return {};
}

void KeptMapping::afterWork(const device::Point& done) {
  const std::lock_guard lock(mutex_);
  if (mirror_ == nullptr || !isHandedOut() || (!isMapped_ && !hasBaseline_)) return;
  std::erase_if(unpublished_, [&](const device::Point& earlier) {
    return (earlier.timeline == done.timeline && earlier.value <= done.value) || earlier.reached();
  });
  unpublished_.push_back(done);
}

Status KeptMapping::afterWait() {
  const std::lock_guard lock(mutex_);
  preparedFor_ = Use::None;
  if (unpublished_.empty()) return {};
  const ExchangeScope exchange(Exchange::Kind::Refresh, object_);
  std::vector<device::Point> unfinished = unfinishedWork();
  if (hasContext()) {
    // An object that cannot take the contents now has been deleted, or gets them at the next wait or unmap.
    const Status status = !hasBaseline_ ? writeBack() : findChanges() ? mirror_->reconcile() : Status();
    if (!status.ok()) return {};
  } else if (isMapped_ || !mirror_->isOnHost()) {
    return {};
  } else if (findChanges()) {
    return std::exchange(isStranded_, false) ? unusable(kNoContext) : Status();
  }
  unpublished_ = std::move(unfinished);
  return {};
}

Status KeptMapping::takeBaseline() {
  TRY(mirror_->remember());
  hasBaseline_ = true;
  return {};
}

/// The baseline comes first, so that what kernels write meanwhile counts as a change.
Status KeptMapping::writeBack() {
  if (mirror_->isOnHost()) TRY(takeBaseline());
  Status status = object_.release();
  if (!status.ok() && std::exchange(hasBaseline_, false)) mirror_->forget();
  return status;
}

/// To look at a copy on a GPU costs as much as to reconcile it, so that is taken to have changed.
bool KeptMapping::findChanges() {
  if (!mirror_->isOnHost()) return true;
  const bool hasChanged = mirror_->hasChanged();
  if (hasChanged && !isMapped_) isUsedUnmapped_ = true;
  return hasChanged;
}

std::vector<device::Point> KeptMapping::unfinishedWork() const {
  std::vector<device::Point> unfinished = unpublished_;
  std::erase_if(unfinished, [](const device::Point& point) { return point.reached(); });
  return unfinished;
}

}  // namespace vernier::core
