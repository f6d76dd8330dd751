#include "runtime/nvrtc/programs.h"

#include <algorithm>
#include <atomic>

#include "common/abi/ptx_container.h"
#include "common/log.h"
#include "runtime/calls/library_calls.h"
#include "runtime/core/handles/handle_table.h"
#include "runtime/nvrtc/compilation.h"

namespace vernier::nvrtc {
namespace {

/// As in CUDA, only one thread at a time may use it.
struct Program {
  Input input;
  Output output{};
  /// Either is a container that holds the PTX, so that it is compiled for whichever device loads it.
  std::string cubin{};
  std::string ltoIr{};
  calls::FlowCallback flow{};
};

/// Nothing is allocated for it.
std::atomic<size_t> pchHeapBytes = size_t{256} << 20;

auto& programs() {
  static auto* const table = new core::HandleTable<nvrtcProgram, Program>("a program");
  return *table;
}

Result<std::shared_ptr<Program>> findProgram(nvrtcProgram handle) {
  Result<std::shared_ptr<Program>> program = programs().find(handle);
  if (!program.ok()) return Error{NVRTC_ERROR_INVALID_PROGRAM, program.error().message};
  return program;
}

Status notNull(const void* pointer, const char* parameter, nvrtcResult code = NVRTC_ERROR_INVALID_INPUT) {
  return pointer != nullptr ? Status() : fail(code, "'{}' is null", parameter);
}

Status checkList(const char* const* list, int count, const char* parameter) {
  if (count < 0) return fail(NVRTC_ERROR_INVALID_INPUT, "the count is {}", count);
  return count > 0 ? notNull(static_cast<const void*>(list), parameter) : Status();
}

std::string_view withZero(const std::string& text) { return {text.data(), text.size() + 1}; }

std::string_view bytesOf(const Program& program, Product product) {
  static const std::string kNoText;
  switch (product) {
    case Product::Log: return withZero(program.output.log);
    case Product::Ptx: return withZero(program.ltoIr.empty() ? program.output.ptx : kNoText);
    case Product::LtoIr: return program.ltoIr;
    case Product::Cubin: return program.cubin;
    case Product::None: break;
  }
  return {};
}

Status askToGoOn(const Program& program) {
  return program.flow.cancels() ? fail(NVRTC_ERROR_CANCELLED, "the callback has cancelled the compile") : Status();
}

Status compileInPlace(Program& program, std::span<const char* const> words) {
  program.output = {};
  program.cubin.clear();
  program.ltoIr.clear();
  const Options options = TRY(readOptions(words));
  const std::string& name = program.input.source.name;
  trace(LogTopic::Jit, "compiling '{}' to PTX", name);
  TRY(askToGoOn(program));
  Output output = TRY(compile(program.input, options));
  TRY(askToGoOn(program));
  program.output = std::move(output);
  if (options.makesLtoIr || options.namesRealArchitecture)
    (options.makesLtoIr ? program.ltoIr : program.cubin) = writeContainer(containerOfPtx(name, program.output.ptx));
  return {};
}

}  // namespace

const char* resultName(nvrtcResult result) {
  switch (result) {
#define __VERNIER_RESULT(NAME, VALUE) \
  case NAME: return #NAME;
#include <vernier/nvrtc_results.def>
#undef __VERNIER_RESULT
  }
  return "NVRTC_ERROR unknown";
}

Status copyArchitectures(int* architectures) {
  TRY(notNull(architectures, "architectures"));
  std::ranges::copy(kArchitectures, architectures);
  return {};
}

Status createProgram(nvrtcProgram* program, const char* source, const char* name, int count, const char* const* headers,
                     const char* const* headerNames) {
  TRY(notNull(static_cast<void*>(program), "program", NVRTC_ERROR_INVALID_PROGRAM));
  TRY(notNull(source, "source"));
  TRY(checkList(headers, count, "headers"));
  TRY(checkList(headerNames, count, "headerNames"));
  Input input{{name != nullptr && *name != '\0' ? name : "default_program", source}, {}, {}};
  for (int index = 0; index < count; ++index) {
    if (headers[index] == nullptr || headerNames[index] == nullptr)
      return fail(NVRTC_ERROR_INVALID_INPUT, "header {} or its name is null", index);
    input.headers.push_back({headerNames[index], headers[index]});
  }
  *program = programs().add(std::make_shared<Program>(Program{std::move(input)}), {});
  return {};
}

Status destroyProgram(nvrtcProgram* program) {
  TRY(notNull(static_cast<void*>(program), "program", NVRTC_ERROR_INVALID_PROGRAM));
  if (const auto removed = programs().remove(*program); !removed.ok())
    return Error{NVRTC_ERROR_INVALID_PROGRAM, removed.error().message};
  *program = nullptr;
  return {};
}

Status addNameExpression(nvrtcProgram handle, const char* expression) {
  const std::shared_ptr<Program> program = TRY(findProgram(handle));
  TRY(notNull(expression, "expression"));
  if (!program->output.ptx.empty())
    return fail(NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION, "the program has been compiled already");
  program->input.nameExpressions.emplace_back(expression);
  return {};
}

Status compileProgram(nvrtcProgram handle, int count, const char* const* options) {
  const std::shared_ptr<Program> program = TRY(findProgram(handle));
  TRY(checkList(options, count, "options"));
  const Status status = compileInPlace(*program, {options, static_cast<size_t>(count)});
  if (status.ok()) return {};
  program->output.log = status.error().message;
  return Error{status.error().code, "the program did not compile; its log tells why"};
}

Status getLoweredName(nvrtcProgram handle, const char* expression, const char** name) {
  const std::shared_ptr<Program> program = TRY(findProgram(handle));
  TRY(notNull(expression, "expression"));
  TRY(notNull(static_cast<void*>(name), "name"));
  if (program->output.ptx.empty())
    return fail(NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION, "the program has not been compiled");
  const auto lowered = program->output.loweredNames.find(expression);
  if (lowered == program->output.loweredNames.end())
    return fail(NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID, "the expression was not added to the program");
  *name = lowered->second.c_str();
  return {};
}

Status setFlowCallback(nvrtcProgram handle, __vernier_flow_callback callback, void* payload) {
  const std::shared_ptr<Program> program = TRY(findProgram(handle));
  if (callback == nullptr) return calls::nullArgument("callback");
  program->flow = {callback, payload};
  return {};
}

size_t getPchHeapSize() { return pchHeapBytes; }

Status setPchHeapSize(size_t bytes) {
  constexpr size_t kPage = 4096;
  pchHeapBytes = (std::min(bytes, SIZE_MAX - kPage) + kPage - 1) / kPage * kPage;
  return {};
}

Status getPchStatus(nvrtcProgram handle) {
  TRY(findProgram(handle));
  return fail(NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED, "a program's headers are never precompiled");
}

Result<size_t> getProductSize(nvrtcProgram handle, Product product) {
  return bytesOf(*TRY(findProgram(handle)), product).size();
}

Status copyProduct(nvrtcProgram handle, Product product, char* to) {
  const std::shared_ptr<Program> program = TRY(findProgram(handle));
  return calls::copyOut(bytesOf(*program, product), to);
}

}  // namespace vernier::nvrtc
