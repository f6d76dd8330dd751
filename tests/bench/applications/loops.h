#pragma once

#include "tests/bench/applications/shape.h"

namespace vernier::bench {

/// Runs every item of a kernel on the host, in parallel if OpenMP is on.
template <typename K>
[[gnu::noinline]] void runInLoops(const typename K::In* in, const int* table, typename K::Out* out, Extent items) {
  const int width = items.x;
  if constexpr (K::kShape.indexing == Indexing::Volume) {
#pragma omp parallel for firstprivate(in, table, out, items, width)
    for (int z = 0; z < items.z; ++z) {
      for (int y = 0; y < items.y; ++y) {
        for (int x = 0; x < width; ++x) K::run(in, table, out, width, x, y, z);
      }
    }
  } else if constexpr (K::kShape.indexing == Indexing::Plane) {
#pragma omp parallel for firstprivate(in, table, out, items, width)
    for (int y = 0; y < items.y; ++y) {
      for (int x = 0; x < width; ++x) K::run(in, table, out, width, x, y);
    }
  } else if constexpr (K::kShape.indexing == Indexing::Columns) {
#pragma omp parallel for firstprivate(in, table, out, items, width)
    for (int x = 0; x < width; ++x) {
      for (int y = 0; y < items.y; ++y) K::run(in, table, out, width, x, y);
    }
  } else {
#pragma omp parallel for firstprivate(in, table, out, width)
    for (int x = 0; x < width; ++x) K::run(in, table, out, width, x);
  }
}

}  // namespace vernier::bench
