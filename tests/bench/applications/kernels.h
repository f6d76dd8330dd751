// The list of kernels, and what the programs that time them share.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <string_view>

#include "tests/bench/applications/array_kernels.h"
#include "tests/bench/applications/branching_kernels.h"
#include "tests/bench/applications/grid_kernels.h"

namespace vernier::bench {

template <typename... Kernels>
struct KernelList {
  /// Calls `visit` with each kernel that is named, or with all if none is.
  template <typename Visit>
  static void forChosen(const std::vector<std::string_view>& names, Visit visit) {
    const auto visitIfChosen = [&]<typename K>(K kernel) {
      if (names.empty() || std::find(names.begin(), names.end(), K::kShape.name) != names.end()) visit(kernel);
    };
    (visitIfChosen(Kernels()), ...);
  }
};

// For tuning, -DKERNELS=Recursion compiles only that one.
#ifdef KERNELS
using AllKernels = KernelList<KERNELS>;
#else
using AllKernels =
    KernelList<BlocksOfOne, Recursion, WrappedDoubles, RowForEachThread, ThreeBytePixels, ArrayOfStructs, TreeWalk,
               ColumnMajor, DoubleMath, Hashing, RaggedGather, GridStride, Transpose, ClampedVolume, MedianOfBytes,
               LatticeBoltzmann, PlainProduct, NearestCentre, PointerCalls, BinarySearch, EditDistance>;
#endif

/// Prints the name, and the shortest run in milliseconds: on the wall, and of the processor.
template <typename Work>
void printBestTime(const char* name, Work work) {
  constexpr int kRuns = 7;
  double onWall = 1e9, ofProcessor = 1e9;
  for (int run = 0; run < kRuns; ++run) {
    const std::clock_t ticks = std::clock();
    const auto start = std::chrono::steady_clock::now();
    work();
    onWall = std::min(onWall, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    ofProcessor = std::min(ofProcessor, static_cast<double>(std::clock() - ticks) / CLOCKS_PER_SEC);
  }
  std::printf("%s %g %g\n", name, 1000 * onWall, 1000 * ofProcessor);
}

}  // namespace vernier::bench
