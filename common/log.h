// Messages for the person running the program. Each is one line on stderr.
#pragma once

#include <string_view>

#include "common/settings.h"
#include "common/text.h"

namespace vernier {

void report(std::string_view label, std::string_view message);
bool isLogged(LogTopic topic);

template <typename... Parts>
void warn(const Parts&... parts) {
  report("warning", concat(parts...));
}

/// Printed only when SCALE_LOG lists the topic.
template <typename... Parts>
void trace(LogTopic topic, const Parts&... parts) {
  if (isLogged(topic)) report(kLogTopicNames[static_cast<size_t>(topic)], concat(parts...));
}

}  // namespace vernier
