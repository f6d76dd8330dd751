#include "runtime/observers/sanitizer/findings.h"

#include <map>
#include <mutex>

#include "common/log.h"
#include "runtime/device/symbols.h"

namespace vernier::sanitizer {
namespace {

using device::Dimensions;

std::string describeIndex(uint64_t number, const Dimensions& sizes) {
  return formatted("({},{},{})", number % sizes[0], number / sizes[0] % sizes[1], number / sizes[0] / sizes[1]);
}

/// Without lines, only its number tells one site of a kernel from another.
std::string keyOf(const Place& place) {
  if (place.work == nullptr) return "";
  return formatted("{} {}", place.describe(), place.site != nullptr && place.site->line == 0 ? place.site->slot : 0);
}

/// Owns the counts of this process's errors.
struct Counts {
  using Addresses = std::array<const void*, 5>;
  struct Known {
    uint64_t* unsent;
    /// Keep the addresses from being used again.
    std::array<std::shared_ptr<const device::Kernel>, 2> kernels;
  };

  std::mutex mutex;
  std::map<std::string, uint64_t> unsentByKey;
  /// An error can recur for every thread, which leaves no time to make its key.
  std::map<Addresses, Known> byAddresses;
  std::atomic<bool> hasUnsent = false;
};

Counts& counts() {
  static auto* const all = new Counts;
  return *all;
}

const void* identityOf(const Place& place) {
  if (place.work == nullptr) return nullptr;
  return place.work->kernel ? static_cast<const void*>(place.work->kernel.get())
                            : reinterpret_cast<const void*>(place.work->call.caller);
}

}  // namespace

void send(const Finding& finding) {
  if (const Status sent = sendFinding(*currentSession(), finding); !sent.ok() && !finding.text.empty())
    warn("{}\ncompute-sanitizer was not told of this: {}", finding.text, sent.error().message);
}

void sendRepeats() {
  if (!counts().hasUnsent.exchange(false)) return;
  const std::lock_guard lock(counts().mutex);
  for (auto& [key, unsent] : counts().unsentByKey) {
    if (unsent != 0) send({key, std::exchange(unsent, 0)});
  }
}

std::string Place::describe() const {
  if (!work->kernel) return work->call.call != nullptr ? work->call.describe() : "a copy of the runtime's";
  const std::string kernel = device::demangled(work->kernel->name);
  return site != nullptr && site->file != nullptr ? formatted("{} in {}:{}", kernel, site->file, site->line) : kernel;
}

std::string Place::describeBlock(uint64_t block) const { return "block " + describeIndex(block, work->grid); }

std::string Place::describeThread(uint32_t thread, uint64_t block) const {
  return formatted("thread {} in {}", describeIndex(thread, work->block), describeBlock(block));
}

void report(const char* kind, Place place, Place other, uint64_t count, const std::function<std::string()>& describe) {
  if (!place.work->isReported) return;
  Counts& all = counts();
  const std::lock_guard lock(all.mutex);
  all.hasUnsent = true;
  const auto [known, isNewPlace] =
      all.byAddresses.try_emplace({kind, identityOf(place), place.site, identityOf(other), other.site});
  if (isNewPlace) {
    const std::string one = keyOf(place);
    const std::string another = keyOf(other);
    const std::string key = formatted("{} {} {}", kind, std::max(one, another), std::min(one, another));
    const auto [entry, isNew] = all.unsentByKey.try_emplace(key);
    known->second = {&entry->second, {place.work->kernel, other.work != nullptr ? other.work->kernel : nullptr}};
    if (isNew) return send({key, count, place.describe(), describe()});
  }
  *known->second.unsent += count;
}

void reportOfCall(const std::string& headline, const std::string& detail) {
  const std::string place = core::Provenance::ofThisCall().describe();
  send({headline + place, 1, place, formatted("{}\nat {}\n{}", headline, place, detail)});
}

}  // namespace vernier::sanitizer
