// Prints what the batches found, and leaves a program for each kernel that failed.
#pragma once

#include <atomic>
#include <mutex>

#include "tests/random_kernels/options.h"
#include "tests/random_kernels/trial.h"

namespace vernier::random_kernels {

/// Any thread may add a batch. It refers to the options and the tools.
class Report {
 public:
  Report(const Options& options, const Tools& tools) : options_(options), tools_(tools) {}

  void add(std::span<const Kernel> kernels, std::span<const Side> sides, const Findings& findings);
  /// Prints the totals, and returns whether all kernels agreed.
  bool finish();

 private:
  struct Tally {
    unsigned tried = 0;
    unsigned failed = 0;

    void add(bool hasFailed) {
      ++tried;
      failed += hasFailed ? 1 : 0;
    }
  };

  /// Returns what to tell the user.
  std::string keep(Kernel kernel, const Side& side, std::string symptom);

  const Options& options_;
  const Tools& tools_;
  std::atomic<unsigned> kept_ = 0;

  std::mutex mutex_;
  Tally total_;
  std::map<std::string, Tally> bySide_;
  std::map<std::string, Tally> byIdiom_;
  std::map<std::string, unsigned> onGeneralPath_;
  std::map<std::string, double> cpuSeconds_;
};

}  // namespace vernier::random_kernels
