#include "common/settings.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>

#include "common/assert.h"
#include "common/setting_choices.h"

namespace vernier {
namespace {

Result<size_t> indexOf(std::string_view name, std::string_view value) {
  const auto* choices = std::ranges::find(kSettingChoices, name, &SettingChoices::variable);
  ASSERT(choices != kSettingChoices.end());
  const std::span<const std::string_view> valid = choices->values;
  const auto found = std::ranges::find(valid, value);
  if (found == valid.end()) return failure("{} cannot be '{}'; use one of: {}", name, value, join(valid, ", "));
  return found - valid.begin();
}

/// Every call of the API reads this several times, so it is not behind a function's static variable.
constinit std::atomic<const Result<Settings>*> currentSettings = nullptr;

struct ProcessState {
  using Overrides = std::map<std::string, std::string>;

  ProcessState() { refresh(); }

  void refresh() {
    const auto variable = [this](const char* name) -> const char* {
      const auto found = overrides.find(name);
      return found != overrides.end() ? found->second.c_str() : std::getenv(name);
    };
    currentSettings = &known.try_emplace(overrides, parseSettings(variable)).first->second;
  }

  std::mutex mutex;
  Overrides overrides;
  /// Kept, since other threads read settings without a lock.
  std::map<Overrides, Result<Settings>> known;
};

[[gnu::noinline]] ProcessState& processState() {
  // Never destroyed: the application's static destructors may still call the API.
  static auto* const state = new ProcessState();
  return *state;
}

}  // namespace

Result<Settings> parseSettings(const std::function<const char*(const char*)>& variable) {
  const auto text = [&](const char* name) -> std::string_view {
    const char* value = variable(name);
    return value != nullptr ? value : "";
  };
  const auto choose = [&]<typename Choice>(Choice& choice, const char* name) -> Status {
    if (!text(name).empty()) choice = static_cast<Choice>(TRY(indexOf(name, text(name))));
    return {};
  };

  Settings settings;
  TRY(choose(settings.exceptions, "SCALE_EXCEPTIONS"));
  TRY(choose(settings.detectLeaks, "SCALE_DETECT_LEAKS"));
  TRY(choose(settings.device, "SCALE_DEVICE"));
  TRY(choose(settings.requireDevice, "SCALE_REQUIRE_DEVICE"));
  TRY(choose(settings.registry, "SCALE_REGISTRY"));
  TRY(choose(settings.hostPath, "SCALE_HOST_PATH"));
  TRY(choose(settings.interop, "SCALE_INTEROP"));
  // The timeline reads this one itself, before the settings are fixed.
  if (!text("SCALE_PROFILE").empty()) TRY(indexOf("SCALE_PROFILE", text("SCALE_PROFILE")));
  for (const std::string& topic : splitList(text("SCALE_LOG"))) {
    settings.logged[TRY(indexOf("SCALE_LOG", topic))] = true;
  }
  settings.launchBlocking = text("CUDA_LAUNCH_BLOCKING") == "1";
  settings.loadsEagerly = text("CUDA_MODULE_LOADING") == "EAGER";
  if (const char* visible = variable("CUDA_VISIBLE_DEVICES")) settings.visibleDevices = visible;
  if (!text("HOME").empty()) settings.cacheFolder = formatted("{}/.cache/vernier", text("HOME"));
  if (text("XDG_CACHE_HOME").starts_with("/")) settings.cacheFolder = formatted("{}/vernier", text("XDG_CACHE_HOME"));
  if (!text("SCALE_CACHE_DIR").empty()) settings.cacheFolder = text("SCALE_CACHE_DIR");
  return settings;
}

const Result<Settings>& processSettings() {
  const Result<Settings>* settings = currentSettings;
  if (settings != nullptr) return *settings;
  processState();
  return *currentSettings;
}

Status overrideSetting(const std::string& name, const std::string& value) {
  TRY(parseSettings([&](const char* each) { return each == name ? value.c_str() : nullptr; }));
  ProcessState& state = processState();
  const std::lock_guard lock(state.mutex);
  state.overrides[name] = value;
  state.refresh();
  return {};
}

}  // namespace vernier
