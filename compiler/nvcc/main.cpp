#include <cstdio>

#include "compiler/nvcc/driver.h"
#include "compiler/nvcc/words.h"
#include "compiler/support/error_codes.h"

namespace {

using namespace vernier;
using namespace vernier::compiler;

// Build systems look for the last two lines' wording to recognise a CUDA compiler and its version.
constexpr const char* kVersionText = "Vernier " VERNIER_VERSION
                                     ", a CUDA-compatible compiler for AMD GPUs and the CPU.\n"
                                     "It accepts the options of nvcc: NVIDIA (R) Cuda compiler driver\n"
                                     "API level: release 12.8, V12.8.0\n";

Status runNvcc(const std::vector<std::string>& arguments) {
  const Options options = TRY(parseOptions(TRY(addFlagsFromVariables(arguments))));
  if (options.action == Action::ShowHelp || options.action == Action::ShowVersion) {
    std::fputs(options.action == Action::ShowHelp ? helpText().c_str() : kVersionText, stdout);
    return {};
  }
  if (options.action >= Action::ShowVirtualArchitectures) {
    for (const int number : {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90, 100, 101, 120})
      std::printf("%s_%d\n", options.action == Action::ShowRealArchitectures ? "sm" : "compute", number);
    return {};
  }
  return build(options, TRY(Toolkit::ofThisProgram()));
}

}  // namespace

int main(int argc, char** argv) {
  const Status status = runNvcc({argv + 1, argv + argc});
  if (status.ok()) return 0;
  const Error& error = status.error();
  if (error.code != kAlreadyReported)
    std::fprintf(stderr, "%s%s\n", error.code == kSourceError ? "" : "nvcc: error: ", error.message.c_str());
  return 1;
}
