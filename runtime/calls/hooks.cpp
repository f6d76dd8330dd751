#include "runtime/calls/hooks.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "common/assert.h"
#include "common/log.h"
#include "runtime/calls/last_error.h"
#include "runtime/core/handles/provenance.h"
#include "runtime/observers/api_log.h"
#include "runtime/observers/sanitizer/sanitizer.h"
#include "runtime/observers/timeline/timeline.h"
#include "runtime/observers/work_log.h"

namespace vernier::calls {
namespace {

using observers::Observer;

/// Each observer, or null where the settings leave it off.
std::array<Observer*, 4> chosenObservers() {
  return {isLogged(LogTopic::Api) ? &observers::apiLog() : nullptr,
          isLogged(LogTopic::Work) ? &observers::workLog() : nullptr, observers::timeline(),
          observers::sanitizerIfAsked([](cudaError_t error) { return textOf(error).name; })};
}

void runSubmissionHook(const core::Submission& submission) {
  for (Observer* observer : chosenObservers()) {
    if (observer != nullptr) observer->onSubmission(submission);
  }
}

/// Keeps a choice that was made from earlier settings from overwriting a later one.
std::mutex choosing;

}  // namespace

void runEntryHook(observers::Call& call, std::initializer_list<observers::Argument> arguments) {
  static std::atomic<uint64_t> lastId = 0;
  ASSERT(arguments.size() <= call.arguments.size());
  // Choosing reads the environment for good, and a program may still set it after a call such as cudaCreateChannelDesc.
  if (observersOfCalls == Observers::NotChosen && call.info.canFail) chooseObservers();
  if (observersOfCalls != Observers::Some) return;

  call.id = ++lastId;
  call.outerId = std::exchange(core::currentCallId, call.id);
  std::ranges::copy(arguments, call.arguments.begin());
  for (Observer* observer : chosenObservers()) {
    if (observer != nullptr) observer->onEntry(call);
  }
}

void runExitHook(const observers::Call& call, const Status& status) {
  if (!call.isObserved()) return;
  for (Observer* observer : chosenObservers()) {
    if (observer != nullptr) observer->onExit(call, status);
  }
  core::currentCallId = call.outerId;
}

void chooseObservers() {
  const std::lock_guard lock(choosing);
  observers::startTimeline();
  const bool isAny = std::ranges::any_of(chosenObservers(), [](const Observer* each) { return each != nullptr; });
  observersOfCalls = isAny ? Observers::Some : Observers::None;
  core::submissionHook = isAny ? runSubmissionHook : nullptr;
}

}  // namespace vernier::calls
