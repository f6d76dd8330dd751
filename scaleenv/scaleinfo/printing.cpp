#include <array>
#include <cstdio>

#include "scaleenv/scaleinfo/findings.h"

namespace {

std::string quoted(const std::string& text) {
  std::string json = "\"";
  for (const unsigned char byte : text) {
    std::array<char, 8> escape{static_cast<char>(byte)};
    if (byte < ' ' || byte == '"' || byte == '\\') std::snprintf(escape.data(), escape.size(), "\\u%04x", byte);
    json += escape.data();
  }
  return json + "\"";
}

template <typename T, typename Print>
void printList(const char* name, const std::vector<T>& items, Print print) {
  std::printf(",\n  \"%s\": [", name);
  for (const T& item : items) {
    std::fputs(&item == items.data() ? "\n    " : ",\n    ", stdout);
    print(item);
  }
  std::fputs(items.empty() ? "]" : "\n  ]", stdout);
}

}  // namespace

void printAsText(const Findings& findings) {
  int ordinal = 0;
  for (const auto& [properties, target] : findings.devices) {
    std::printf("Device %d: %s\n  target %s, compute capability %d.%d, %d multiprocessors, %zu MiB\n", ordinal++,
                properties.name, target.c_str(), properties.major, properties.minor, properties.multiProcessorCount,
                properties.totalGlobalMem >> 20);
  }
  if (findings.devices.empty()) std::puts("No device");

  std::fputs("\nTargets:", stdout);
  for (size_t index = 0; index < findings.targets.size(); ++index)
    std::printf("%s %s", index % 12 == 0 ? "\n " : "", findings.targets[index].c_str());
  std::puts("");

  if (!findings.routes.empty()) std::printf("\nInterop routes with %s:\n", findings.renderer.c_str());
  for (const auto& [object, route, reason] : findings.routes)
    std::printf("  %s: %s (%s)\n", object.c_str(), route.empty() ? "none" : route.c_str(), reason.c_str());

  std::puts(findings.troubles.empty() ? "\nNo troubles found." : "\nTroubles:");
  for (const auto& [problem, remedy] : findings.troubles)
    std::printf("  %s\n    remedy: %s\n", problem.c_str(), remedy.c_str());
}

void printAsJson(const Findings& findings) {
  std::printf("{\n  \"version\": \"" VERNIER_VERSION "\",\n  \"renderer\": %s", quoted(findings.renderer).c_str());
  printList("devices", findings.devices, [](const Device& device) {
    const cudaDeviceProp& properties = device.properties;
    std::printf(R"({"name": %s, "target": %s, "computeCapability": "%d.%d", "multiprocessors": %d, "bytes": %zu})",
                quoted(properties.name).c_str(), quoted(device.target).c_str(), properties.major, properties.minor,
                properties.multiProcessorCount, properties.totalGlobalMem);
  });
  printList("targets", findings.targets, [](const std::string& target) { std::fputs(quoted(target).c_str(), stdout); });
  printList("interop", findings.routes, [](const Route& route) {
    std::printf(R"({"object": %s, "route": %s, "reason": %s})", quoted(route.object).c_str(),
                route.route.empty() ? "null" : quoted(route.route).c_str(), quoted(route.reason).c_str());
  });
  printList("troubles", findings.troubles, [](const Trouble& trouble) {
    std::printf(R"({"problem": %s, "remedy": %s})", quoted(trouble.problem).c_str(), quoted(trouble.remedy).c_str());
  });
  std::puts("\n}");
}
