// measure SIDE KERNEL [--check | --cost | --idle | --tenth]: checks one runtime's results, and prints its median time
// in ms. Each runs in a process of its own, since two PoCLs cannot share one. SIDE is vernier, pocl, memcpy or an ISPC
// library.

#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include <cstdio>
#include <ctime>
#include <limits>
#include <stdexcept>
#include <thread>

#include "tests/bench/workloads.h"

namespace vernier::bench {
namespace {

constexpr int kRepetitions = 5;
constexpr double kSecondsEach = 0.05;

class MedianPrinter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.aggregate_name == "median") std::printf("%g\n", run.GetAdjustedRealTime());
    }
  }
};

std::unique_ptr<Run> prepare(const std::string& side, const Workload& work) {
  if (side == "vernier") return work.kernel == "copy" ? prepareCopyOnVernier(work) : prepareOnVernier(work);
  if (side == "memcpy") return prepareMemcpy(work);
  return side == "pocl" ? prepareOnPocl(work) : prepareOnIspc(work, side);
}

void printMedianTime(Run& run) {
  const auto start = std::chrono::steady_clock::now();
  run.launch();
  const std::chrono::duration<double, std::milli> once = std::chrono::steady_clock::now() - start;
  if (once.count() > 1000 * kSecondsEach * kRepetitions) {
    std::printf("%g\n", once.count());
    return;
  }

  const auto launches = [&run](benchmark::State& state) {
    while (state.KeepRunning()) run.launch();
  };
  benchmark::RegisterBenchmark("launch", launches)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond)
      ->MinTime(kSecondsEach)
      ->Repetitions(kRepetitions);
  MedianPrinter printer;
  benchmark::RunSpecifiedBenchmarks(&printer);
}

void printCpuTimeOfAnIdleSecond() {
  const std::clock_t before = std::clock();
  std::this_thread::sleep_for(std::chrono::seconds(1));
  std::printf("%g\n", 1000.0 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC);
}

/// The least CPU time of a launch in ms, and the most memory that the process has had in KiB.
void printCost(Run& run) {
  std::clock_t least = std::numeric_limits<std::clock_t>::max();
  for (int repetition = 0; repetition < kRepetitions; ++repetition) {
    const std::clock_t before = std::clock();
    run.launch();
    least = std::min(least, std::clock() - before);
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%g %ld\n", 1000.0 * static_cast<double>(least) / CLOCKS_PER_SEC, usage.ru_maxrss);
}

void measure(const std::string& side, const std::string& kernel, const std::string& option) {
  Workload work = workloadOf(kernel, option == "--check" ? Size::ForChecking : Size::ForTiming);
  if (option == "--tenth") work.threads[0] = work.threads[0] / work.block[0] / 10 * work.block[0];
  const std::unique_ptr<Run> run = prepare(side, work);
  // Also the warm-up: PoCL compiles a kernel at its first launch.
  run->launch();
  std::vector<float> output = run->output();
  if (option == "--tenth") output.resize(work.threads[0]);
  checkOutput(work, output);
  if (option == "--idle") {
    run->launch();
    printCpuTimeOfAnIdleSecond();
  } else if (option == "--cost") {
    printCost(*run);
  } else if (option != "--check") {
    printMedianTime(*run);
  }
}

}  // namespace
}  // namespace vernier::bench

int main(int argc, char** argv) {
  try {
    if (argc < 3) throw std::runtime_error("a side and a kernel are needed");
    vernier::bench::measure(argv[1], argv[2], argc > 3 ? argv[3] : "");
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "measure: %s: %s\n", argc > 1 ? argv[1] : "", error.what());
    return 1;
  }
}
