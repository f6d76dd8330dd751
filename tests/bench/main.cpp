// bench [--check-only] [Google Benchmark's options]: Vernier's host device beside PoCL, as ratios within one run.

#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdio>
#include <map>
#include <stdexcept>

#include "tests/bench/workloads.h"

namespace vernier::bench {
namespace {

constexpr int kRepetitions = 7;

/// Also the warm-up: PoCL compiles a kernel at its first launch.
void checkResults(const Workload& work, Run& run, const std::string& name) {
  // Prime, so that the sample meets every row and column.
  constexpr size_t kSampleStep = 31;
  run.launch();
  const std::vector<float> output = run.output();
  double samples = 0;
  double mismatches = 0;
  for (size_t index = 0; index < output.size(); index += kSampleStep) {
    ++samples;
    mismatches += output[index] != work.expected(work, index) ? 1 : 0;
  }
  if (mismatches > work.mismatchesAllowed * samples) throw std::runtime_error(name + " gave wrong results");
}

class MedianCollector final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.aggregate_name == "median") milliseconds[run.run_name.function_name] = run.GetAdjustedRealTime();
    }
  }

  std::map<std::string, double> milliseconds;
};

void printRatios(const std::vector<Workload>& all, const std::map<std::string, double>& milliseconds) {
  std::printf("\n%-16s %12s %12s %10s\n", "kernel", "Vernier, ms", "PoCL, ms", "speed-up");
  double logSum = 0;
  int count = 0;
  for (const Workload& work : all) {
    const auto ours = milliseconds.find(work.kernel + "/Vernier");
    const auto theirs = milliseconds.find(work.kernel + "/PoCL");
    if (ours == milliseconds.end() || theirs == milliseconds.end()) continue;
    std::printf("%-16s %12.2f %12.2f %10.2f\n", work.kernel.c_str(), ours->second, theirs->second,
                theirs->second / ours->second);
    logSum += std::log(theirs->second / ours->second);
    ++count;
  }
  if (count > 0) std::printf("%-42s %10.2f\n", "geometric mean", std::exp(logSum / count));
}

void runAll(bool checkOnly) {
  const std::vector<Workload> all = workloads();
  std::map<std::string, std::unique_ptr<Run>> runs;
  for (const Workload& work : all) {
    for (const auto& [side, prepare] : {std::pair{"/Vernier", &prepareOnVernier}, std::pair{"/PoCL", &prepareOnPocl}}) {
      const std::string name = work.kernel + side;
      checkResults(work, *(runs[name] = prepare(work)), name);
    }
  }
  std::printf("Results are right on Vernier and on PoCL (%s).\n", poclVersion().c_str());
  if (checkOnly) return;

  for (const auto& [name, run] : runs) {
    const auto measure = [&run](benchmark::State& state) {
      while (state.KeepRunning()) run->launch();
    };
    benchmark::RegisterBenchmark(name.c_str(), measure)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond)
        ->MinTime(0.2)
        ->Repetitions(kRepetitions);
  }
  MedianCollector medians;
  benchmark::RunSpecifiedBenchmarks(&medians);
  printRatios(all, medians.milliseconds);
}

}  // namespace
}  // namespace vernier::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const bool checkOnly = argc == 2 && std::string(argv[1]) == "--check-only";
  if (!checkOnly && benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  try {
    vernier::bench::runAll(checkOnly);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench: %s\n", error.what());
    return 1;
  }
}
