#include "scaleenv/redirect/bare.h"

// The compiler and std::string_view call these.
extern "C" {

size_t strlen(const char* text) noexcept {
  size_t length = 0;
  while (text[length] != '\0') ++length;
  return length;
}

int memcmp(const void* left, const void* right, size_t bytes) noexcept {
  for (size_t i = 0; i < bytes; ++i) {
    const int difference = static_cast<const unsigned char*>(left)[i] - static_cast<const unsigned char*>(right)[i];
    if (difference != 0) return difference;
  }
  return 0;
}

const void* memchr(const void* start, int wanted, size_t bytes) noexcept {
  for (const char& each : std::span(static_cast<const char*>(start), bytes))
    if (each == static_cast<char>(wanted)) return &each;
  return nullptr;
}

void* memcpy(void* to, const void* source, size_t bytes) noexcept {
  for (size_t i = 0; i < bytes; ++i) static_cast<char*>(to)[i] = static_cast<const char*>(source)[i];
  return to;
}

void* memset(void* start, int value, size_t bytes) noexcept {
  for (char& each : std::span(static_cast<char*>(start), bytes)) each = static_cast<char>(value);
  return start;
}

}  // extern "C"

namespace vernier::redirect {

char* Text::assign(std::initializer_list<std::string_view> pieces) {
  size_t length = 0;
  for (const std::string_view piece : pieces) {
    if (length + piece.size() >= characters_.size()) {
      length = 0;
      break;
    }
    for (const char character : piece) characters_[length++] = character;
  }
  characters_[length] = '\0';
  return characters_.data();
}

char* Start::valueOf(std::string_view prefix) const {
  for (char* variable : variables)
    if (std::string_view(variable).starts_with(prefix)) return variable + prefix.size();
  return nullptr;
}

}  // namespace vernier::redirect
