#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>
#include <stdexcept>

#include "tests/bench/workloads.h"

namespace vernier::bench {
namespace {

#define KERNELS(...) #__VA_ARGS__
constexpr const char* kSource =
    "#define KERNEL kernel\n"
    "#define GLOBAL global\n"
    "#define SHARED local\n"
    "#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)\n"
    "#define LOCAL_X get_local_id(0)\n"
    "#define LOCAL_Y get_local_id(1)\n"
    "#define GLOBAL_X get_global_id(0)\n"
    "#define GLOBAL_Y get_global_id(1)\n"
#include "tests/bench/kernels.inc"
    ;

cl::Device poclCpu() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  for (const cl::Platform& platform : platforms) {
    if (platform.getInfo<CL_PLATFORM_NAME>() != "Portable Computing Language") continue;
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_CPU, &devices);
    if (!devices.empty()) return devices.front();
  }
  throw std::runtime_error("PoCL is not installed");
}

class PoclRun final : public Run {
 public:
  explicit PoclRun(const Workload& work)
      : work_(work), kernel_(cl::Program(context_, kSource, true), work.kernel.c_str()) {
    const std::vector<float> zeros(work.outputs);
    for (const std::vector<float>* values : {&work.a, &work.b, &zeros}) {
      buffers_.emplace_back(queue_, values->begin(), values->end(), false);
      kernel_.setArg(buffers_.size() - 1, buffers_.back());
    }
    kernel_.setArg(buffers_.size(), work.size);
  }

  void launch() override {
    queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, {work_.threads[0], work_.threads[1]},
                                {work_.block[0], work_.block[1]});
    queue_.finish();
  }

  std::vector<float> output() override {
    std::vector<float> values(work_.outputs);
    cl::copy(queue_, buffers_.back(), values.begin(), values.end());
    return values;
  }

 private:
  const Workload& work_;
  cl::Context context_{poclCpu()};
  cl::CommandQueue queue_{context_};
  cl::Kernel kernel_;
  std::vector<cl::Buffer> buffers_;
};

}  // namespace

std::unique_ptr<Run> prepareOnPocl(const Workload& workload) { return std::make_unique<PoclRun>(workload); }

std::string poclVersion() {
  return poclCpu().getInfo<CL_DRIVER_VERSION>() + ", " + poclCpu().getInfo<CL_DEVICE_NAME>();
}

}  // namespace vernier::bench
