#include "runtime/nvvm/programs.h"

#include <algorithm>
#include <deque>

#include "runtime/calls/library_handles.h"
#include "runtime/device/compiling/jit.h"

namespace vernier::nvvm {
namespace {

using calls::failInLibrary;

/// As in CUDA, only one thread at a time may use it.
struct Program {
  /// What the request's modules borrow.
  std::deque<std::string> moduleBytes;
  NvvmRequest request;
  NvvmReply reply;
  /// Whether the reply is to the request as it now stands.
  bool isAnswered = false;
  std::string output;
  std::string log;
};

auto& programs() {
  static auto* const table =
      new calls::LibraryHandles<nvvmProgram, Program>("an NVVM program", NVVM_ERROR_INVALID_PROGRAM);
  return *table;
}

Result<NvvmReply> askHelper(const NvvmRequest& request) {
  if (!processSettings().ok()) return processSettings().error();
  const std::string record = writeNvvmRecord(request);
  const std::string answer = TRY(device::compile(device::HelperJob::Nvvm, containerOfNvvmRecord(record),
                                                 std::string(kHostTarget), "as far as PTX"));
  return readNvvmRecord<NvvmReply>(TRY(readContainer(answer)));
}

/// Leaves the program with a reply, and its log. Fails for what verifying and compiling have the same code for.
Status translate(Program& program, int count, const char* const* words) {
  program.log.clear();
  if (count < 0 || (count > 0 && (words == nullptr || std::count(words, words + count, nullptr) != 0)))
    return failInLibrary(NVVM_ERROR_INVALID_OPTION, "there are not {} options", count);
  if (std::ranges::all_of(program.request.modules, &NvvmModule::isLazy))
    return failInLibrary(NVVM_ERROR_NO_MODULE_IN_PROGRAM, "the program has no module but lazy ones");

  std::vector<std::string> options(words, words + count);
  if (!program.isAnswered || options != program.request.options) {
    program.isAnswered = false;
    program.request.options = std::move(options);
    Result<NvvmReply> reply = askHelper(program.request);
    if (!reply.ok()) {
      program.log = reply.error().message + '\n';
      return failInLibrary(NVVM_ERROR_COMPILATION, "{}", reply.error().message);
    }
    program.reply = reply.take();
    program.isAnswered = true;
  }
  program.log = program.reply.log;
  switch (program.reply.outcome) {
    case NvvmOutcome::BadOption: return failInLibrary(NVVM_ERROR_INVALID_OPTION, "{}", program.log);
    case NvvmOutcome::OtherVersion: return failInLibrary(NVVM_ERROR_IR_VERSION_MISMATCH, "{}", program.log);
    default: return {};
  }
}

/// With the zero that ends the text.
std::string_view bytesOf(const Program& program, Product product) {
  const std::string& text = product == Product::Log ? program.log : program.output;
  return {text.c_str(), text.size() + 1};
}

}  // namespace

const char* resultName(nvvmResult result) {
  static constexpr std::array kNames{"NVVM_SUCCESS",
                                     "NVVM_ERROR_OUT_OF_MEMORY",
                                     "NVVM_ERROR_PROGRAM_CREATION_FAILURE",
                                     "NVVM_ERROR_IR_VERSION_MISMATCH",
                                     "NVVM_ERROR_INVALID_INPUT",
                                     "NVVM_ERROR_INVALID_PROGRAM",
                                     "NVVM_ERROR_INVALID_IR",
                                     "NVVM_ERROR_INVALID_OPTION",
                                     "NVVM_ERROR_NO_MODULE_IN_PROGRAM",
                                     "NVVM_ERROR_COMPILATION",
                                     "NVVM_ERROR_CANCELLED"};
  const auto index = static_cast<size_t>(result);
  return index < kNames.size() ? kNames[index] : "NVVM_ERROR unknown";
}

Status createProgram(nvvmProgram* handle) {
  if (handle == nullptr) return failInLibrary(NVVM_ERROR_INVALID_PROGRAM, "there is no place for the program");
  *handle = programs().add(std::make_shared<Program>());
  return {};
}

Status destroyProgram(nvvmProgram* handle) { return programs().destroy(handle); }

Status addModule(nvvmProgram handle, const char* module, size_t bytes, const char* name, Loading loading) {
  const std::shared_ptr<Program> program = TRY(programs().find(handle));
  if (module == nullptr) return calls::nullArgument("module");
  program->request.modules.push_back({name != nullptr ? name : "<unnamed>",
                                      program->moduleBytes.emplace_back(module, bytes), loading == Loading::Lazy});
  program->isAnswered = false;
  return {};
}

Status verify(nvvmProgram handle, int count, const char* const* options) {
  const std::shared_ptr<Program> program = TRY(programs().find(handle));
  TRY(translate(*program, count, options));
  if (program->reply.outcome != NvvmOutcome::InvalidIr) return {};
  return failInLibrary(NVVM_ERROR_INVALID_IR, "{}", program->log);
}

Status compile(nvvmProgram handle, int count, const char* const* options) {
  const std::shared_ptr<Program> program = TRY(programs().find(handle));
  program->output.clear();
  TRY(translate(*program, count, options));
  if (program->reply.outcome != NvvmOutcome::Compiled) return failInLibrary(NVVM_ERROR_COMPILATION, "{}", program->log);
  program->output = program->reply.output;
  return {};
}

Result<size_t> getProductSize(nvvmProgram handle, Product product) {
  const std::shared_ptr<Program> program = TRY(programs().find(handle));
  return bytesOf(*program, product).size();
}

Status copyProduct(nvvmProgram handle, Product product, char* to) {
  const std::shared_ptr<Program> program = TRY(programs().find(handle));
  return calls::copyOut(bytesOf(*program, product), to);
}

}  // namespace vernier::nvvm
