// Choosing the best route that works for an object, or the one that SCALE_INTEROP insists on.
#pragma once

#include <initializer_list>
#include <string>

#include "runtime/interop_interface.h"

namespace vernier::interop {

struct RouteOption {
  InteropRoute route;
  /// Why the route cannot be taken. Empty if it can.
  std::string obstacle;
};

struct RouteChoice {
  InteropRoute route;
  std::string reason;
};

inline constexpr const char* kNoDmabufRoute = "Vernier " VERNIER_VERSION " cannot share DMABUFs yet";
inline constexpr const char* kNotOnGpu = "a GPU cannot use a mapping of GL's memory";

/// `options` are the routes that exist for this kind of object, best first.
inline Result<RouteChoice> chooseRoute(InteropRoute wanted, const char* kind,
                                       std::initializer_list<RouteOption> options) {
  const auto name = [](InteropRoute route) { return kInteropRouteNames[static_cast<size_t>(route)]; };
  std::vector<std::string> passedOver;
  for (const auto& [route, obstacle] : options) {
    if (wanted != InteropRoute::Auto && wanted != route) continue;
    if (obstacle.empty())
      return RouteChoice{route, wanted == route ? "SCALE_INTEROP asks for it" : join(passedOver, "; ")};
    passedOver.push_back(concat("not ", name(route), ", because ", obstacle));
  }
  if (passedOver.empty())
    return fail(cudaErrorNotSupported, "SCALE_INTEROP is ", name(wanted), ", which is not a route for ", kind);
  return fail(cudaErrorNotSupported, "SCALE_INTEROP is ", name(wanted),
              ", and no route is left: ", join(passedOver, "; "));
}

}  // namespace vernier::interop
