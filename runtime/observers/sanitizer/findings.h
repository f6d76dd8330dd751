// Words the errors that the checkers find, counts their repeats, and sends both to compute-sanitizer. Any thread may
// call these.
#pragma once

#include <functional>

#include "common/sanitizer/session.h"
#include "runtime/observers/sanitizer/work.h"

namespace vernier::sanitizer {

inline const Options& options() { return currentSession()->options; }

void send(const Finding& finding);
/// Sends the counts that have gathered.
void sendRepeats();

/// Where something has happened. The site is null for a copy or a fill.
struct Place {
  /// As in "scale(float*) in heat.cu:12".
  std::string describe() const;
  /// As in "thread (1,0,0) in block (2,0,0)", from their numbers.
  std::string describeThread(uint32_t thread, uint64_t block) const;
  std::string describeBlock(uint64_t block) const;

  const Work* work = nullptr;
  const abi::CheckSite* site = nullptr;
};

/// Errors are repeats of each other if they are of one kind, and at the same lines of the same kernels. `describe`
/// gives the text, and is called only for the first.
void report(const char* kind, Place place, Place other, uint64_t count, const std::function<std::string()>& describe);

/// For an error in the API call that this thread is in. `detail` may be empty.
void reportOfCall(const std::string& headline, const std::string& detail);

}  // namespace vernier::sanitizer
