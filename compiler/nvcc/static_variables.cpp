#include "compiler/nvcc/static_variables.h"

#include "common/files.h"
#include "compiler/support/bitcode.h"

namespace vernier::compiler {

Status exposeStaticVariables(const std::filesystem::path& frontEndIr) {
  LLVMContext context;
  const std::unique_ptr<Module> module = TRY(loadModule(frontEndIr, context));
  for (GlobalVariable& variable : module->globals()) {
    StringRef name = variable.getName();
    size_t length = 0;
    if (!name.consume_front("_ZL") || name.consumeInteger(10, length) || name.size() != length) continue;
    // A constant that has a value is more likely a table, which is worth folding.
    if (variable.getAddressSpace() == kSharedSpace || variable.getAddressSpace() == 0 || !variable.hasInitializer() ||
        (variable.isConstant() && !variable.getInitializer()->isNullValue()))
      continue;
    variable.setName(name.str());
    variable.setLinkage(GlobalValue::ExternalLinkage);
    variable.setExternallyInitialized(true);
  }
  return writeFile(frontEndIr, writeBitcode(*module));
}

}  // namespace vernier::compiler
