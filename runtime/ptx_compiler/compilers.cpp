#include "runtime/ptx_compiler/compilers.h"

#include "common/abi/ptx_container.h"
#include "runtime/calls/library_handles.h"
#include "runtime/device/compiling/jit.h"
#include "runtime/ptx_compiler/options.h"

namespace vernier::ptx_compiler {
namespace {

using calls::failInLibrary;

constexpr const char* kSourceName = "input.ptx";

/// As in CUDA, only one thread at a time may use it.
struct Compiler {
  std::string ptx;
  calls::FlowCallback flow{};
  /// Empty unless the last compile has succeeded.
  std::string image{};
  /// With its zero, or empty.
  std::string errorLog{};
};

auto& compilers() {
  static auto* const table = new calls::LibraryHandles<nvPTXCompilerHandle, Compiler>(
      "a PTX compiler", NVPTXCOMPILE_ERROR_INVALID_COMPILER_HANDLE);
  return *table;
}

Status askToGoOn(const Compiler& compiler) {
  if (!compiler.flow.cancels()) return {};
  return failInLibrary(NVPTXCOMPILE_ERROR_CANCELLED, "the callback has cancelled the compile");
}

Status check(const Container& container, const Options& options) {
  if (!processSettings().ok()) return failure("{}", processSettings().error().message);
  const device::HelperJob job = options.isRelocatable ? device::HelperJob::Read : device::HelperJob::Resolve;
  const Result<std::string> checked = device::compile(job, container, std::string(kHostTarget), "only a check");
  if (checked.ok()) return {};
  switch (const Error& error = checked.error(); error.code) {
    case cudaErrorInvalidPtx: return failInLibrary(NVPTXCOMPILE_ERROR_COMPILATION_FAILURE, "{}", error.message);
    // Programs fall back on older PTX when they get this code.
    case cudaErrorUnsupportedPtxVersion:
      return failInLibrary(NVPTXCOMPILE_ERROR_UNSUPPORTED_PTX_VERSION, "{}", error.message);
    default: return error;
  }
}

Result<std::string> makeImage(const Compiler& compiler, std::span<const char* const> words) {
  const Options options = TRY(readOptions(words));
  const Container container = containerOfPtx(kSourceName, compiler.ptx);
  TRY(askToGoOn(compiler));
  TRY(check(container, options));
  TRY(askToGoOn(compiler));
  return writeContainer(container);
}

Result<std::string_view> bytesOf(const Compiler& compiler, Product product) {
  if (product != Product::Image) return product == Product::ErrorLog ? compiler.errorLog : std::string_view();
  if (compiler.image.empty())
    return failInLibrary(NVPTXCOMPILE_ERROR_COMPILER_INVOCATION_INCOMPLETE, "the PTX has not been compiled");
  return std::string_view(compiler.image);
}

}  // namespace

Result<nvPTXCompilerHandle> createCompiler(std::string_view ptx) {
  if (ptx.empty()) return fail(cudaErrorInvalidValue, "the PTX is empty");
  return compilers().add(std::make_shared<Compiler>(std::string(ptx.substr(0, ptx.find('\0')))));
}

Status destroyCompiler(nvPTXCompilerHandle* handle) { return compilers().destroy(handle); }

Status setFlowCallback(nvPTXCompilerHandle handle, __vernier_flow_callback callback, void* payload) {
  const std::shared_ptr<Compiler> compiler = TRY(compilers().find(handle));
  compiler->flow = {callback, payload};
  return {};
}

Status compile(nvPTXCompilerHandle handle, int count, const char* const* options) {
  const std::shared_ptr<Compiler> compiler = TRY(compilers().find(handle));
  if (count < 0) return fail(cudaErrorInvalidValue, "the count is {}", count);
  if (count > 0 && options == nullptr) return calls::nullArgument("options");
  Result<std::string> image = makeImage(*compiler, {options, static_cast<size_t>(count)});
  compiler->errorLog = image.ok() ? "" : image.error().message + '\n' + '\0';
  compiler->image.clear();
  compiler->image = TRY(std::move(image));
  return {};
}

Result<size_t> getProductSize(nvPTXCompilerHandle handle, Product product) {
  const std::shared_ptr<Compiler> compiler = TRY(compilers().find(handle));
  return TRY(bytesOf(*compiler, product)).size();
}

Status copyProduct(nvPTXCompilerHandle handle, Product product, void* to) {
  const std::shared_ptr<Compiler> compiler = TRY(compilers().find(handle));
  return calls::copyOut(TRY(bytesOf(*compiler, product)), to);
}

}  // namespace vernier::ptx_compiler
