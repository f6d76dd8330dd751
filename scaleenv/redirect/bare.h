// What the redirector has in place of the C library. A copy of that would be loaded into every process.
#pragma once

#include <linux/limits.h>

#include <array>
#include <span>
#include <string_view>

namespace vernier::redirect {

/// Gives the negated errno if the call fails.
template <typename First, typename Second = long, typename Third = long>
long systemCall(long number, First first, Second second = 0, Third third = 0) {
  asm volatile("syscall" : "+a"(number) : "D"(first), "S"(second), "d"(third) : "rcx", "r11", "memory");
  return number;
}

/// A path or a variable. One that does not fit comes out empty.
class Text {
 public:
  char* assign(std::initializer_list<std::string_view> pieces);

 private:
  std::array<char, PATH_MAX> characters_{};
};

/// As `substr`, which would need the C++ library in order to throw.
inline std::string_view before(std::string_view text, size_t end) {
  return {text.data(), end < text.size() ? end : text.size()};
}

inline std::string_view from(std::string_view text, size_t start) {
  text.remove_prefix(before(text, start).size());
  return text;
}

/// The process's arguments and variables, as the kernel laid them out.
struct Start {
  char** arguments = nullptr;
  std::span<char*> variables;

  /// `prefix` is a name and "=". Gives null if the variable is not set.
  char* valueOf(std::string_view prefix) const;
};

}  // namespace vernier::redirect
