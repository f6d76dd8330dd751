// What scaleinfo finds out, and its two ways of printing that.
#pragma once

#include <cuda_runtime_api.h>

#include <string>
#include <vector>

struct Device {
  cudaDeviceProp properties;
  std::string target;
};

struct Route {
  std::string object;
  /// Empty if the object cannot be shared.
  std::string route;
  std::string reason;
};

struct Trouble {
  std::string problem;
  std::string remedy;
};

struct Findings {
  std::vector<Device> devices;
  std::vector<std::string> targets;
  /// Of the OpenGL context that the routes were tried with.
  std::string renderer;
  std::vector<Route> routes;
  std::vector<Trouble> troubles;
};

/// Makes an OpenGL context with no window, and shares a buffer and a texture of it with the current device.
void tryRoutes(Findings& findings);

void printAsText(const Findings& findings);
void printAsJson(const Findings& findings);
