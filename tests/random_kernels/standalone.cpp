#include "tests/random_kernels/standalone.h"

#include "common/text.h"
#include "tests/random_kernels/printer.h"
#include "tests/random_kernels/reference/reference.h"

namespace vernier::random_kernels {
namespace {

uint32_t checksumOf(const Words& words) {
  uint32_t sum = 0;
  for (const uint32_t word : words) sum = (sum ^ sum >> 15) * 0x9e3779b1U + word;
  return sum;
}

std::string printLaunch(const std::string& module) {
  if (module.empty()) return concat("  kernel<<<", kBlocks, ", block>>>(in, out, n);\n");
  return concat(R"(  CUmodule module;
  CUfunction loaded;
  void* arguments[] = {&in, &out, &n};
  if (cuModuleLoad(&module, ")",
                module, R"(") || cuModuleGetFunction(&loaded, module, name)) return 1;
  cuLaunchKernel(loaded, )",
                kBlocks, ", 1, 1, block.x, block.y, block.z, 0, 0, arguments, 0);\n");
}

std::string printCheck(const std::string& module) {
  return concat(R"(
int fails(const char* name, void (*kernel)(const unsigned*, unsigned*, unsigned), dim3 block, int words, unsigned wanted) {
  unsigned *in, *out, n = )",
                kParameter, R"(, sum = 0;
  if (cudaMallocManaged(&in, 4 * )",
                kInputWords, R"() || cudaMallocManaged(&out, 4 * words)) return 1;
  for (unsigned i = 0; i < )",
                kInputWords, R"(; ++i) in[i] = (i * 2654435761u) >> 7;
  for (int i = 0; i < words; ++i) out[i] = 0;
)",
                printLaunch(module), R"(  const cudaError_t error = cudaDeviceSynchronize();
  for (int i = 0; i < words && !error; ++i) sum = (sum ^ sum >> 15) * 0x9e3779b1u + out[i];
  printf("%s, %u threads: %s\n", name, block.x * block.y * block.z, error ? cudaGetErrorName(error) : sum == wanted ? "right" : "WRONG");
  return error || sum != wanted || cudaFree(in) || cudaFree(out);
}
)");
}

}  // namespace

std::string printProgram(std::span<const Kernel> kernels, const std::string& module) {
  std::string text = concat(module.empty() ? "" : "#include <cuda.h>\n", "#include <stdio.h>\n\n", printCuda(kernels),
                            printCheck(module), "\nint main() {\n  int failed = 0;\n");
  for (const Kernel& kernel : kernels) {
    for (const Shape& shape : kernel.shapes) {
      text += concat("  failed |= fails(\"", kernel.name, "\", ", kernel.name, ", dim3(", shape.x, ", ", shape.y, ", ",
                     shape.z, "), ", kernel.outputWords, ", ", checksumOf(runReference(kernel, shape)), "u);\n");
    }
  }
  return text + "  return failed;\n}\n";
}

}  // namespace vernier::random_kernels
