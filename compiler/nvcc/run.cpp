#include "compiler/nvcc/run.h"

#include <cstdio>
#include <cstdlib>

#include "common/abi/helper_refusal.h"
#include "compiler/nvcc/about.h"
#include "compiler/nvcc/driver.h"
#include "compiler/nvcc/host_flags.h"
#include "compiler/nvcc/inputs.h"
#include "compiler/nvcc/other_toolkits.h"
#include "compiler/nvcc/outputs.h"
#include "compiler/nvcc/words.h"
#include "compiler/support/process.h"

namespace vernier::compiler {
namespace {

/// The command takes the place of nvcc, and so gives it its status.
Status handOver(const Command& command, const Options& options) {
  if (options.verbose || options.dryRun) std::fprintf(stderr, "#$ %s\n", quoted(command).c_str());
  return options.dryRun ? Status() : replaceProcess(command);
}

Status askHostCompiler(const Options& options) {
  Command command = options.hostFlags;
  command.insert(command.begin(), options.hostCompiler);
  return handOver(command, options);
}

Status runProgram(const std::string& path, const Options& options, const Toolkit& toolkit) {
  Command command = options.runArguments;
  command.insert(command.begin(), std::filesystem::path(".") / path);

  std::string libraries = toolkit.libraries();
  if (const char* others = std::getenv("LD_LIBRARY_PATH"); others != nullptr && *others != '\0')
    libraries += formatted(":{}", others);
  setenv("LD_LIBRARY_PATH", libraries.c_str(), 1);
  return handOver(command, options);
}

/// These are meant for builds, and NVRTC reads none of them.
void forgetBuildVariables() {
  for (const char* name :
       {"NVCC_CCBIN", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    unsetenv(name);
}

Status obey(const std::vector<std::string>& arguments) {
  if (!arguments.empty() && arguments.front() == "--nvrtc") forgetBuildVariables();
  Options options = TRY(parseOptions(TRY(addFlagsFromVariables(arguments))));
  if (options.action >= Action::ShowHelp) {
    std::fputs(textFor(options.action).c_str(), stdout);
    return {};
  }
  const Toolkit toolkit = TRY(Toolkit::ofThisProgram());
  // CMake asks for this with an input that does not exist.
  if (options.verbose || options.dryRun) std::fputs(describeToolkit(toolkit).c_str(), stderr);
  // Builds ask with an input that does not exist either, as in `nvcc .c -Xcompiler --version`.
  if (asksAboutHostCompiler(options.hostFlags)) return askHostCompiler(options);
  const std::vector<std::string> leftOut = TRY(leaveOutOtherToolkits(options, toolkit));
  TRY(checkInputs(options));

  const Input& first = options.inputs.front();
  if (options.cleans) return options.dryRun ? Status() : removeOutputs(options);
  if (options.action == Action::Run) return runProgram(first.path, options, toolkit);
  if (const Status built = build(options, toolkit); !built.ok()) {
    if (!leftOut.empty())
      std::fprintf(stderr, "nvcc: note: another CUDA toolkit was not searched: %s\n", join(leftOut, ", ").c_str());
    return built;
  }
  return options.runs && options.action == Action::Link ? runProgram(outputOf(options, first), options, toolkit)
                                                        : Status();
}

}  // namespace

int runNvcc(const std::vector<std::string>& arguments) {
  const Status status = obey(arguments);
  if (status.ok()) return 0;
  const Error& error = status.error();
  const bool hasPosition = error.code == kSourceError || error.code == kPtxVersionError;
  if (error.code != kAlreadyReported)
    std::fprintf(stderr, "%s%s\n", hasPosition ? "" : "nvcc: error: ", error.message.c_str());
  return 1;
}

}  // namespace vernier::compiler
