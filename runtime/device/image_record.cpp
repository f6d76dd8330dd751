#include "runtime/device/image_record.h"

namespace vernier::device {

std::vector<char> ImageContents::descriptors() const {
  std::vector<char> bytes;
  const auto append = [&](const auto& descriptor) {
    const auto* first = reinterpret_cast<const char*>(&descriptor);
    bytes.insert(bytes.end(), first, first + sizeof descriptor);
  };
  if (sampling) append(sampling->texture);
  for (const ImageLevel& level : levels) append(level.descriptor);
  return bytes;
}

}  // namespace vernier::device
