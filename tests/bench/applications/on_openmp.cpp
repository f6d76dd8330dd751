// on_openmp [KERNEL...] times the kernels as OpenMP loops.

#include "tests/bench/applications/kernels.h"
#include "tests/bench/applications/loops.h"

int main(int argc, char** argv) {
  using namespace vernier::bench;
  AllKernels::forChosen({argv + 1, argv + argc}, []<typename K>(K) {
    const auto input = inputOf<K>();
    const auto table = K::table();
    auto output = emptyOutputOf<K>();
    printBestTime(K::kShape.name, [&] { runInLoops<K>(input.data(), table.data(), output.data(), itemsOf<K>()); });
  });
}
