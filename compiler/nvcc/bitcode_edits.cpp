#include "compiler/nvcc/bitcode_edits.h"

#include <llvm/Linker/Linker.h>

#include "common/system/files.h"
#include "compiler/pipeline/steps.h"
#include "compiler/support/bitcode.h"
#include "compiler/support/machine_code.h"

namespace vernier::compiler {

Status editBitcode(const std::filesystem::path& file, std::string_view pipeline, const std::string& linkedSymbol) {
  LLVMContext context;
  const std::unique_ptr<Module> module = TRY(loadModule(file, context));
  Compilation compilation{.module = *module, .linkedSymbol = linkedSymbol};
  TRY(runPipeline(pipeline, compilation));
  return writeFile(file, writeBitcode(*module));
}

Status writeEmptyBitcode(const std::filesystem::path& file) {
  LLVMContext context;
  return writeFile(file, writeBitcode(Module("empty", context)));
}

Result<std::string> ptxOfBitcode(const std::filesystem::path& file, unsigned level) {
  LLVMContext context;
  const std::unique_ptr<Module> module = TRY(loadModule(file, context));
  Compilation compilation{.module = *module};
  TRY(runPipeline(level == 0 ? "ptx" : "ptx-optimised", compilation));
  return emitPtx(*module, level);
}

Status addOutlineForDebugger(const std::filesystem::path& hostFile, const std::filesystem::path& deviceFile) {
  LLVMContext context;
  const std::unique_ptr<Module> host = TRY(loadModule(hostFile, context));
  std::unique_ptr<Module> outline = TRY(loadModule(deviceFile, context));
  Compilation compilation{.module = *outline};
  TRY(runPipeline("outline-for-debugger", compilation));
  outline->setTargetTriple(host->getTargetTriple());
  outline->setDataLayout(host->getDataLayout());
  if (Linker::linkModules(*host, std::move(outline))) return failure("cannot add the kernels' debug information");
  return writeFile(hostFile, writeBitcode(*host));
}

}  // namespace vernier::compiler
