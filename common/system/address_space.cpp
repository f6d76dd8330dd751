#include "common/system/address_space.h"

#include <charconv>

#include "common/system/files.h"

namespace vernier {

std::optional<size_t> readableBytesAt(const void* start) {
  const Result<std::string> mappings = readFile("/proc/self/maps");
  if (!mappings.ok()) return std::nullopt;
  const auto first = reinterpret_cast<uintptr_t>(start);
  uintptr_t end = first;
  // Each line starts like "7f00-7f80 r-xp", and they come in the order of their addresses.
  for (const std::string& line : splitList(*mappings, "\n")) {
    uintptr_t from = 0;
    uintptr_t to = 0;
    const char* last = line.data() + line.size();
    const char* dash = std::from_chars(line.data(), last, from, 16).ptr;
    if (dash == last) return std::nullopt;
    const std::string_view rights(std::from_chars(dash + 1, last, to, 16).ptr, last);
    if (from <= end && end < to && rights.starts_with(" r")) end = to;
  }
  return end != first ? std::optional(end - first) : std::nullopt;
}

}  // namespace vernier
