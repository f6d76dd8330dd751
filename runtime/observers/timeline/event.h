// The text of one event in the Trace Event format. One is built for every traced call, so it is done by hand.
#pragma once

#include <array>
#include <boost/container/small_vector.hpp>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace vernier::observers {

/// The format's letters for the kinds of event.
enum class Phase : char {
  Begin = 'B',
  Complete = 'X',
  Instant = 'i',
  Counter = 'C',
  Metadata = 'M',
  AsyncBegin = 'b',
  AsyncEnd = 'e',
  FlowStart = 's',
  FlowEnd = 'f'
};

/// A row of the timeline: a thread, or a stream.
struct Track {
  uint32_t process = 0;
  uint32_t thread = 0;
};

/// Keys and categories are the runtime's own, and are not escaped. Times are in nanoseconds.
class Event {
 public:
  /// What `finishBegun` ends with, and how an end turns that into a complete event.
  static constexpr std::string_view kBegunTail = R"("ph":"B","dur":0               })";
  using Tail = std::array<char, kBegunTail.size()>;
  static Tail completedTail(int64_t duration);

  Event(std::string_view name, std::string_view category, Track track, int64_t time);

  Event& text(std::string_view key, std::string_view value) {
    beginField(key);
    addString(value);
    return *this;
  }

  /// The value is JSON already.
  Event& json(std::string_view key, std::string_view value) {
    beginField(key);
    add(value);
    return *this;
  }

  template <typename Number>
  [[gnu::always_inline]] Event& number(std::string_view key, Number value) {
    beginField(key);
    char* start = room(kMostNumberBytes);
    size_ += std::to_chars(start, start + kMostNumberBytes, value).ptr - start;
    return *this;
  }

  Event& time(std::string_view key, int64_t value);

  /// The fields that follow go into "args".
  Event& arguments() {
    add(R"(,"args":{)");
    isInArguments_ = true;
    return *this;
  }

  /// Ends this event, and starts another that will be written together with it.
  Event& then(Phase phase, std::string_view name, std::string_view category, Track track, int64_t time);
  std::string_view finish(Phase phase);
  std::string_view finishBegun();

 private:
  static constexpr size_t kMostNumberBytes = 32;
  static constexpr size_t kUsualBytes = 768;

  [[gnu::always_inline]] char* room(size_t bytes) {
    if (size_ + bytes > text_.size()) [[unlikely]]
      grow(bytes);
    return text_.data() + size_;
  }

  [[gnu::always_inline]] void add(std::string_view piece) {
    std::memcpy(room(piece.size()), piece.data(), piece.size());
    size_ += piece.size();
  }

  [[gnu::always_inline]] void beginField(std::string_view key) {
    if (text_[size_ - 1] != '{') add(",");
    add("\"");
    add(key);
    add("\":");
  }

  void grow(size_t bytes);
  void begin(std::string_view name, std::string_view category, Track track, int64_t time);
  void addString(std::string_view value);
  void endArguments();

  boost::container::small_vector<char, kUsualBytes> text_{kUsualBytes, boost::container::default_init};
  size_t size_ = 0;
  bool isInArguments_ = false;
};

}  // namespace vernier::observers
