#include "compiler/nvcc/ptx_input.h"

#include "common/system/files.h"
#include "compiler/nvcc/device_link.h"
#include "compiler/ptx/link/linker.h"
#include "compiler/support/bitcode.h"

namespace vernier::compiler {
namespace {

Status addInput(ptx::InputLinker& linker, const Image& input, const std::string& otherwise) {
  if (input.kind == ImageKind::Ptx) return linker.addPtx(input.target.empty() ? otherwise : input.target, input.bytes);
  if (input.kind != ImageKind::RelocatableIr)
    return failure("'{}' is neither PTX nor relocatable device code", input.target);
  if (input.version > kRelocatableIrVersion)
    return failure("the relocatable code has version {}; upgrade Vernier", input.version);
  return linker.addBitcode(input.target, input.bytes);
}

}  // namespace

Result<DeviceCode> compileLinked(Module& linked, const DeviceCodeJob& job) {
  if (job.debug || job.keepIr) TRY(writeFile(job.frontEndIr, writeBitcode(linked)));
  return compileDeviceCode(linked, job);
}

Result<DeviceCode> linkAndCompile(const Container& inputs, const DeviceCodeJob& job,
                                  function_ref<decltype(compileLinked)> compile) {
  LLVMContext context;
  ptx::InputLinker linker(context);
  for (const Image& input : inputs.images) TRY(addInput(linker, input, inputs.source));
  const std::unique_ptr<Module> library = linker.mayNeedLibrary()
                                              ? TRY(loadLibrary(job.toolkit.deviceLibrary("portable"), context))
                                              : std::make_unique<Module>("no library", context);
  const std::unique_ptr<Module> linked = TRY(linker.link(*library));
  linked->setSourceFileName(inputs.source);
  Result<DeviceCode> code = compile(*linked, job);
  return code.ok() ? std::move(code) : linker.withSourceLines(code.error());
}

}  // namespace vernier::compiler
