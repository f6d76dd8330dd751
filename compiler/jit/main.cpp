// The runtime's helper. It reads standard input, and writes a container to standard output, or a log to standard error.

#include <llvm/Support/MemoryBuffer.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <map>

#include "common/abi/helper_refusal.h"
#include "common/huge_pages.h"
#include "common/setting_choices.h"
#include "common/system/files.h"
#include "compiler/amdgpu/processors.h"
#include "compiler/jit/jobs.h"
#include "compiler/jit/nvvm_job.h"
#include "compiler/nvcc/run.h"

namespace {

using namespace vernier;
using namespace vernier::compiler;

constexpr const char* kUsage =
    "Usage: vernier-jit --link TARGET    from PTX and relocatable IR to the target's code for all of it\n"
    "       vernier-jit --split TARGET   from those, or from portable IR, to parts that compile one at a time\n"
    "       vernier-jit --part TARGET    from one such part to the target's code\n"
    "       vernier-jit --nvrtc OPTION... is nvcc for NVRTC, and starts sooner\n"
    "       vernier-jit --read TARGET    only checks each PTX module by itself\n"
    "       vernier-jit --resolve TARGET only checks that they link\n"
    "       vernier-jit --nvvm TARGET    from libnvvm's modules and options to PTX, which suits any target\n\n"
    "A value of SCALE_HOST_PATH may follow the target. The CPU's code then lacks the variants that it rules out.\n"
    "A tool of compute-sanitizer may follow that, for a part with its checks.\n"
    "The runtime starts this program. It reads a container from standard input and writes one to standard output.\n";

Result<HostPathChoice> hostPathNamed(std::string_view name) {
  const auto* found = std::ranges::find(kHostPathNames, name);
  if (found == kHostPathNames.end()) return failure("unknown path '{}'", name);
  return static_cast<HostPathChoice>(found - kHostPathNames.begin());
}

Result<abi::CheckTool> toolNamed(std::string_view name) {
  const auto* found = std::ranges::find(abi::kCheckToolNames, name);
  if (found == abi::kCheckToolNames.end()) return failure("unknown tool '{}'", name);
  return static_cast<abi::CheckTool>(found - abi::kCheckToolNames.begin());
}

Result<std::string> outputFor(const std::vector<std::string>& arguments) {
  if (arguments == std::vector<std::string>{"--help"}) return kUsage;
  if (arguments == std::vector<std::string>{"--version"}) return "vernier-jit (Vernier) " VERNIER_VERSION "\n";
  const std::map<std::string, decltype(&compileWhole)> jobs{{"--link", compileWhole},   {"--split", splitIntoParts},
                                                            {"--part", compilePart},    {"--read", checkEach},
                                                            {"--resolve", checkLinked}, {"--nvvm", compileNvvm}};
  if (arguments.size() < 2 || arguments.size() > 4 || !jobs.contains(arguments[0]))
    return failure("the runtime starts this program, with a job and a target");
  const std::string& target = arguments[1];
  if (target != kHostTarget && !isAmdTarget(target)) return failure("unknown target '{}'", target);
  const HostPathChoice hostPath = arguments.size() > 2 ? TRY(hostPathNamed(arguments[2])) : HostPathChoice::Auto;
  const auto checks = arguments.size() > 3 ? std::optional(TRY(toolNamed(arguments[3]))) : std::nullopt;

  const auto request = MemoryBuffer::getSTDIN();
  if (!request) return failure("cannot read the inputs: {}", request.getError().message());
  const TemporaryFolder folder = TRY(TemporaryFolder::create());
  return jobs.at(arguments[0])(TRY(readContainer((*request)->getBuffer())), {.toolkit = TRY(Toolkit::ofThisProgram()),
                                                                             .frontEndIr = folder.path() / "linked.bc",
                                                                             .targets = {target},
                                                                             .stem = folder.path() / "linked",
                                                                             .hostPath = hostPath,
                                                                             .keepsLines = checks.has_value(),
                                                                             .checks = checks});
}

}  // namespace

int main(int argc, char** argv) {
  useHugePages();
  // If the application ignores this, so would we, and then could not wait for the linker.
  std::signal(SIGCHLD, SIG_DFL);
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (!arguments.empty() && arguments.front() == "--nvrtc") return runNvcc(arguments);
  const Result<std::string> output = outputFor(arguments);
  const Status status = output.ok() ? writeAll(OwnedFd(STDOUT_FILENO), *output) : output.error();
  if (status.ok()) return 0;
  if (status.error().code == kPtxVersionError)
    std::fwrite(kPtxVersionOutput.data(), 1, kPtxVersionOutput.size(), stdout);
  std::fprintf(stderr, "%s\n", status.error().message.c_str());
  return 1;
}
