// Prints the nanoseconds of CPU time that a trivial call takes, those of a launch on the calling thread and on all
// threads, and the peak of memory in KiB after a tenth of a million launches and after all.

#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <ctime>

__global__ void nothing() {}

static double now(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return 1e9 * static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec);
}

static long peak() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

int main() {
  constexpr int kRounds = 10;
  constexpr int kCount = 100'000;
  constexpr int kLaunchesBetweenWaits = 1000;
  double call = 1e9;
  double launch = 1e9;
  double wholeLaunch = 1e9;
  long earlyPeak = 0;
  for (int round = 0; round < kRounds; ++round) {
    const double start = now(CLOCK_THREAD_CPUTIME_ID);
    for (int device = 0, index = 0; index < kCount; ++index) cudaGetDevice(&device);
    const double middle = now(CLOCK_THREAD_CPUTIME_ID);
    const double wholeMiddle = now(CLOCK_PROCESS_CPUTIME_ID);
    for (int index = 1; index <= kCount; ++index) {
      nothing<<<1, 1>>>();
      if (index % kLaunchesBetweenWaits == 0 && cudaDeviceSynchronize() != cudaSuccess) return 1;
    }
    call = std::min(call, (middle - start) / kCount);
    launch = std::min(launch, (now(CLOCK_THREAD_CPUTIME_ID) - middle) / kCount);
    wholeLaunch = std::min(wholeLaunch, (now(CLOCK_PROCESS_CPUTIME_ID) - wholeMiddle) / kCount);
    if (round == 0) earlyPeak = peak();
  }
  std::printf("%.0f %.0f %.0f %ld %ld\n", call, launch, wholeLaunch, earlyPeak, peak());
}
