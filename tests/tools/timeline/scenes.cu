// scenes NAME [ARGUMENT] does one of the things that the timeline's tests look at.

#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExtCudaRt.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <fstream>
#include <map>
#include <nvtx3/nvtx3.hpp>
#include <sstream>
#include <thread>
#include <vector>

template <int kNumber>
__global__ void step(int* value) {
  if (value != nullptr) *value += kNumber;
}

__global__ void takeTurns(int* lock) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  atomicExch(lock, 0);
}

__global__ void linger(long long nanoseconds) {
  const auto now = [] {
    long long time = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
  };
  for (const long long start = now(); now() - start < nanoseconds;) {
  }
}

namespace {

using Argument = const char*;

void work(Argument /*unused*/) {
  constexpr size_t kBytes = 1 << 16;
  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  nvtxNameCudaStreamA(first, "uploads");
  int* device = nullptr;
  int* pinned = nullptr;
  cudaArray_t array = nullptr;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMalloc(&device, kBytes);
  cudaMallocHost(&pinned, 2 * kBytes);
  cudaMallocArray(&array, &format, 256, 4);
  std::vector<char> pageable(kBytes);

  cudaMemcpyAsync(device, pinned, kBytes, cudaMemcpyHostToDevice, first);
  cudaMemsetAsync(device, 0, 400, first);
  takeTurns<<<1, 32, 0, first>>>(device);
  cudaLaunchHostFunc(first, [](void*) {}, nullptr);
  std::thread([&] { step<1><<<dim3(2, 3), 64, 0, second>>>(nullptr); }).join();
  cudaMemcpy(pageable.data(), device, kBytes, cudaMemcpyDeviceToHost);

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamBeginCapture(second, cudaStreamCaptureModeGlobal);
  step<2><<<1, 1, 0, second>>>(device);
  step<3><<<1, 1, 0, second>>>(device);
  cudaStreamEndCapture(second, &graph);
  cudaGraphInstantiate(&executable, graph);
  for (int launch = 0; launch < 3; ++launch) cudaGraphLaunch(executable, second);

  cudaSetDevice(99);
  cudaFreeArray(array);
  cudaFreeHost(pinned);
  cudaFree(device);
}

void lingering(Argument /*unused*/) {
  linger<<<1, 1>>>(30'000'000);
  cudaDeviceSynchronize();
}

void neverWaiting(Argument /*unused*/) {
  step<1><<<1, 1>>>(nullptr);
  sleep(1);
}

void bounded(Argument /*unused*/) {
  step<1><<<1, 1>>>(nullptr);
  cudaProfilerStart();
  step<2><<<1, 1>>>(nullptr);
  cudaProfilerStop();
  step<3><<<1, 1>>>(nullptr);
  nvtxMarkA("paused");
  cudaProfilerStart();
  step<4><<<1, 1>>>(nullptr);
  cudaDeviceSynchronize();
}

struct Physics {
  static constexpr const char* name = "physics";
};

void ranges(Argument /*unused*/) {
  NVTX3_FUNC_RANGE();
  const nvtx3::named_category_in<Physics> solver(7, "solver");
  const nvtx3::scoped_range_in<Physics> inner("inner", solver, nvtx3::rgb(1, 2, 3), nvtx3::payload(-5));
  nvtx3::mark(L"wide \u00e9\U0001F600", nvtx3::payload(1 / 0.0));
  std::thread([moved = nvtx3::unique_range("moved")] { nvtxNameOsThreadA(gettid(), "loader"); }).join();
  const int depth = nvtxRangePushA(nullptr);
  std::printf("%d %d\n", depth, nvtxRangePop());
}

/// The file's contents name a range and the thread.
void named(Argument file) {
  std::stringstream name;
  name << std::ifstream(file).rdbuf();
  nvtxNameOsThreadA(gettid(), name.str().c_str());
  nvtxRangePushA(name.str().c_str());
  nvtxRangePop();
}

void dying(Argument signal) {
  nvtxRangePushA("unfinished");
  for (int launch = 0; launch < 2000; ++launch) step<1><<<1, 1>>>(nullptr);
  cudaDeviceSynchronize();
  nvtxMarkA("last");
  raise(std::stoi(signal));
}

void leavingInAHandler(Argument /*unused*/) {
  std::signal(SIGALRM, [](int) { std::exit(0); });  // NOLINT(bugprone-signal-handler): as programs do
  std::atexit([] { nvtxMarkA("leaving"); });
  nvtxMarkA("busy");
  ualarm(5000, 0);
  while (true) nvtxMarkA("busy");
}

void family(Argument self) {
  nvtxMarkA("parent");
  if (fork() == 0) {
    step<1><<<1, 1>>>(nullptr);
    cudaDeviceSynchronize();
    execl(self, self, "bounded", nullptr);
  }
  wait(nullptr);
  nvtxMarkA("parent");
}

/// Prints by how many KiB the peak of memory rises after the first tenth.
void many(Argument count) {
  const auto launchAndPeak = [](int launches) {
    for (int launch = 1; launch <= launches; ++launch) {
      step<1><<<1, 1>>>(nullptr);
      if (launch % 500 == 0) cudaDeviceSynchronize();
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
  };
  const long early = launchAndPeak(std::stoi(count) / 10);
  std::printf("%ld\n", launchAndPeak(std::stoi(count) / 10 * 9) - early);
}

}  // namespace

int main(int /*count*/, char** arguments) {
  const std::map<std::string, void (*)(Argument)> scenes{
      {"work", work},       {"lingering", lingering}, {"never-waiting", neverWaiting},
      {"bounded", bounded}, {"ranges", ranges},       {"named", named},
      {"dying", dying},     {"family", family},       {"leaving-in-a-handler", leavingInAHandler},
      {"many", many}};
  scenes.at(arguments[1])(arguments[2]);
}
