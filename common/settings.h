// The environment variables that steer a run. docs/scaleenv.md describes each.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "common/result.h"

namespace vernier {

enum class ExceptionMode : uint8_t { Off, Throw, Print };
enum class DeviceChoice : uint8_t { Auto, Amd, Host };
enum class RegistryMode : uint8_t { Warn, Error, Off };
enum class HostPathChoice : uint8_t { Auto, General, Avx2, Scalar };
enum class InteropRoute : uint8_t { Auto, Dmabuf, Mapped, Blit, Staged };
enum class LogTopic : uint8_t { Api, Device, Interop, Jit, Work };

inline constexpr std::array<std::string_view, 5> kInteropRouteNames{"auto", "dmabuf", "mapped", "blit", "staged"};
inline constexpr std::array<std::string_view, 5> kLogTopicNames{"api", "device", "interop", "jit", "work"};

struct Settings {
  ExceptionMode exceptions = ExceptionMode::Off;
  bool detectLeaks = false;
  DeviceChoice device = DeviceChoice::Auto;
  bool requireDevice = false;
  RegistryMode registry = RegistryMode::Warn;
  HostPathChoice hostPath = HostPathChoice::Auto;
  InteropRoute interop = InteropRoute::Auto;
  std::array<bool, kLogTopicNames.size()> logged{};
  bool launchBlocking = false;
  bool loadsEagerly = false;
  std::optional<std::string> visibleDevices;
  /// Empty if the user has named none and has no home.
  std::string cacheFolder;
};

/// A bad value is an error that lists the good ones. An empty value counts as unset, except in CUDA_VISIBLE_DEVICES.
Result<Settings> parseSettings(const std::function<const char*(const char*)>& variable);

/// The settings of this process: its environment, read on first use, and the overrides.
const Result<Settings>& processSettings();

/// From now on the process behaves as if the variable had this value. References to earlier settings stay valid.
Status overrideSetting(const std::string& name, const std::string& value);

}  // namespace vernier
