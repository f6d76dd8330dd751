#include "compiler/nvcc/host_side.h"

#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "common/files.h"
#include "compiler/support/bitcode.h"

namespace vernier::compiler {

Status registerKernelsFirst(const std::filesystem::path& bitcode) {
  // The earliest that is not reserved for the C and C++ libraries.
  constexpr int kPriority = 101;
  LLVMContext context;
  const std::unique_ptr<Module> module = TRY(loadModule(bitcode, context));
  Function* registration = module->getFunction("__cuda_module_ctor");
  if (registration == nullptr) return {};
  transformGlobalCtors(*module,
                       [&](Constant* entry) { return entry->getOperand(1) == registration ? nullptr : entry; });
  appendToGlobalCtors(*module, registration, kPriority);
  return writeFile(bitcode, writeBitcode(*module));
}

}  // namespace vernier::compiler
