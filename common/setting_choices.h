// The values that each variable may have. The runtime checks against this table, and the build copies it into scaleenv
// and its completions.
#pragma once

#include <span>

#include "common/settings.h"

namespace vernier {

struct SettingChoices {
  const char* variable;
  /// In the order of the setting's enum.
  std::span<const std::string_view> values;
};

inline constexpr std::array<std::string_view, 2> kSwitchNames{"0", "1"};
inline constexpr std::array<std::string_view, 3> kExceptionNames{"0", "1", "2"};
inline constexpr std::array<std::string_view, 3> kDeviceNames{"auto", "amd", "host"};
inline constexpr std::array<std::string_view, 3> kRegistryNames{"warn", "error", "off"};
inline constexpr std::array<std::string_view, 4> kHostPathNames{"auto", "general", "avx2", "scalar"};

inline constexpr std::array kSettingChoices = std::to_array<SettingChoices>({
    {"SCALE_EXCEPTIONS", kExceptionNames},
    {"SCALE_DETECT_LEAKS", kSwitchNames},
    {"SCALE_DEVICE", kDeviceNames},
    {"SCALE_REQUIRE_DEVICE", kSwitchNames},
    {"SCALE_REGISTRY", kRegistryNames},
    {"SCALE_INTEROP", kInteropRouteNames},
    {"SCALE_LOG", kLogTopicNames},
    {"SCALE_HOST_PATH", kHostPathNames},
    {"SCALE_PROFILE", kSwitchNames},
});

}  // namespace vernier
