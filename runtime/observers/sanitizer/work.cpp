#include "runtime/observers/sanitizer/work.h"

#include <deque>

namespace vernier::sanitizer {
namespace {

struct PastWork {
  std::mutex mutex;
  std::deque<std::shared_ptr<const Work>> all;
};

PastWork& pastWork() {
  static auto* const past = new PastWork;
  return *past;
}

}  // namespace

Work::Rare& Work::rare() {
  if (!rare_) rare_ = std::make_unique<Rare>();
  return *rare_;
}

const Region* Work::regionAt(uintptr_t address) {
  const RegionSnapshot& known = *regionsAtSubmission;
  const auto after = std::ranges::upper_bound(known, address, {}, &Region::start);
  if (after != known.begin() && (*std::prev(after))->holds(address)) return std::prev(after)->get();
  // A kernel that is running can be handed newer memory.
  const RegionPointer region = regions().find(address);
  if (!region) return nullptr;
  const std::lock_guard lock(lock_);
  return rare().laterRegions.insert(region).first->get();
}

void Work::failLater(Error error) {
  const std::lock_guard lock(lock_);
  if (!rare().error) rare().error = std::move(error);
}

std::optional<Error> Work::finish() {
  const std::lock_guard lock(lock_);
  regionsAtSubmission = nullptr;
  moment.before = nullptr;
  if (!rare_) return std::nullopt;
  rare_->laterRegions.clear();
  return std::exchange(rare_->error, std::nullopt);
}

void Work::publish(uint32_t blockNumber, const Fences& fences) {
  const std::lock_guard lock(lock_);
  rare().fencesByBlock[blockNumber] = fences;
}

bool Work::hasPublished(uint32_t blockNumber, std::optional<uint32_t> warp, uint32_t time) const {
  const std::lock_guard lock(lock_);
  if (!rare_) return false;
  const auto found = rare_->fencesByBlock.find(blockNumber);
  return found != rare_->fencesByBlock.end() && found->second.follow(warp, time);
}

void remember(const std::shared_ptr<Work>& work) {
  const std::lock_guard lock(pastWork().mutex);
  pastWork().all.push_back(work);
  work->number = pastWork().all.size();
}

const Work& workNumbered(uint32_t number) {
  const std::lock_guard lock(pastWork().mutex);
  return *pastWork().all[number - 1];
}

}  // namespace vernier::sanitizer
