// The Gray-Scott model: two chemicals that diffuse and react, and so grow spots, stripes and mazes.
#pragma once

#include <cuda_runtime.h>

class Simulation {
 public:
  Simulation(int width, int height);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;
  ~Simulation();

  void advance(int steps);
  /// Adds a drop of the second chemical.
  void drop(float x, float y);
  /// Into an RGBA8 surface of the same size.
  void draw(cudaSurfaceObject_t picture) const;

 private:
  int width_;
  int height_;
  /// Each holds a plane of the first chemical and a plane of the second.
  float* current_ = nullptr;
  float* next_ = nullptr;
};
