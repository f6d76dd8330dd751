#include "runtime/observers/timeline/event.h"

#include <algorithm>
#include <utility>

#include "runtime/observers/timeline/json_string.h"

namespace vernier::observers {
namespace {

/// The format counts in microseconds. Returns the end.
char* writeTime(char* start, char* limit, uint64_t nanoseconds) {
  constexpr size_t kFractionBytes = 4;
  char* point = std::to_chars(start, limit - kFractionBytes, nanoseconds / 1000).ptr;
  // The 1 in front keeps the zeros, and then makes way for the point.
  std::to_chars(point, limit, 1000 + nanoseconds % 1000);
  *point = '.';
  return point + kFractionBytes;
}

bool needsNoEscape(std::string_view text) {
  // With no early exit, this is vectorised.
  unsigned char isSpecial = 0;
  for (const char each : text) isSpecial |= static_cast<unsigned char>(each < ' ' || each == '"' || each == '\\');
  return isSpecial == 0;
}

}  // namespace

Event::Tail Event::completedTail(int64_t duration) {
  Tail tail{};
  kBegunTail.copy(tail.data(), tail.size());
  tail[kBegunTail.find(static_cast<char>(Phase::Begin))] = static_cast<char>(Phase::Complete);
  writeTime(&tail[kBegunTail.find('0')], &tail.back(), duration);
  return tail;
}

Event::Event(std::string_view name, std::string_view category, Track track, int64_t time) {
  begin(name, category, track, time);
}

[[gnu::noinline]] void Event::grow(size_t bytes) { text_.resize(2 * (size_ + bytes)); }

[[gnu::flatten]] void Event::begin(std::string_view name, std::string_view category, Track track, int64_t time) {
  add(R"({"name":)");
  addString(name);
  add(R"(,"cat":")");
  add(category);
  add("\"");
  number("pid", track.process).number("tid", track.thread).time("ts", time);
}

Event& Event::time(std::string_view key, int64_t value) {
  beginField(key);
  char* start = room(kMostNumberBytes);
  size_ += writeTime(start, start + kMostNumberBytes, value) - start;
  return *this;
}

void Event::addString(std::string_view value) {
  if (!needsNoEscape(value)) return add(jsonString(value));
  add("\"");
  add(value);
  add("\"");
}

void Event::endArguments() {
  if (std::exchange(isInArguments_, false)) add("}");
}

Event& Event::then(Phase phase, std::string_view name, std::string_view category, Track track, int64_t time) {
  finish(phase);
  add(",\n");
  begin(name, category, track, time);
  return *this;
}

std::string_view Event::finish(Phase phase) {
  endArguments();
  const auto letter = static_cast<char>(phase);
  add(R"(,"ph":")");
  add({&letter, 1});
  add("\"}");
  return {text_.data(), size_};
}

std::string_view Event::finishBegun() {
  endArguments();
  add(",");
  add(kBegunTail);
  return {text_.data(), size_};
}

}  // namespace vernier::observers
