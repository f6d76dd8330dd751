// run_kernels MODULE PLAN RESULTS SECONDS
//
// Each line of PLAN is a launch: a kernel's name, the three sizes of its block and the number of words in `out`, which
// are then appended to RESULTS. So the length of that file tells which launch crashed or hung. A launch that takes
// SECONDS of CPU time is ended by SIGPROF, and one that sleeps for much longer by SIGALRM.

#include <cuda.h>
#include <sys/time.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

#include "tests/random_kernels/launch.h"

namespace vernier::random_kernels {
namespace {

void check(CUresult result) {
  if (result == CUDA_SUCCESS) return;
  const char* name = "an unknown error";
  cuGetErrorName(result, &name);
  std::fprintf(stderr, "%s\n", name);
  std::_Exit(1);
}

void limitTime(int seconds) {
  const itimerval limit{.it_interval = {}, .it_value = {.tv_sec = seconds, .tv_usec = 0}};
  setitimer(ITIMER_PROF, &limit, nullptr);
  alarm(10 * seconds);
}

CUdeviceptr upload(const Words& words) {
  CUdeviceptr memory = 0;
  check(cuMemAlloc(&memory, 4 * words.size()));
  check(cuMemcpyHtoD(memory, words.data(), 4 * words.size()));
  return memory;
}

void run(const char* path, std::istream& plan, std::ostream& results, int seconds) {
  constexpr int kSecondsToStart = 30;
  limitTime(kSecondsToStart);
  CUcontext context = nullptr;
  CUmodule module = nullptr;
  check(cuInit(0));
  check(cuCtxCreate(&context, 0, 0));
  check(cuModuleLoad(&module, path));
  CUdeviceptr in = upload(inputWords());
  unsigned n = kParameter;

  std::string name;
  Shape shape;
  for (size_t length = 0; plan >> name >> shape.x >> shape.y >> shape.z >> length;) {
    limitTime(seconds);
    CUfunction kernel = nullptr;
    check(cuModuleGetFunction(&kernel, module, name.c_str()));
    Words words(length);
    CUdeviceptr out = upload(words);
    std::array<void*, 3> arguments{&in, &out, &n};
    check(cuLaunchKernel(kernel, kBlocks, 1, 1, shape.x, shape.y, shape.z, 0, nullptr, arguments.data(), nullptr));
    check(cuMemcpyDtoH(words.data(), out, 4 * length));
    check(cuMemFree(out));
    results.write(reinterpret_cast<const char*>(words.data()), 4 * length).flush();
  }
}

}  // namespace
}  // namespace vernier::random_kernels

int main(int argc, char** argv) {
  if (argc != 5) {
    std::fputs("Usage: run_kernels MODULE PLAN RESULTS SECONDS\n", stderr);
    return 2;
  }
  std::ifstream plan(argv[2]);
  std::ofstream results(argv[3], std::ios::binary);
  vernier::random_kernels::run(argv[1], plan, results, std::stoi(argv[4]));
  return plan.eof() && results.good() ? 0 : 1;
}
