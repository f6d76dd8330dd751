#include "compiler/nvvm/linking.h"

#include <llvm/AsmParser/Parser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>

#include "compiler/lower/math_functions.h"
#include "compiler/nvvm/old_syntax.h"
#include "compiler/support/bitcode.h"

namespace vernier::compiler::nvvm {
namespace {

using Modules = std::vector<std::unique_ptr<Module>>;

Error errorIn(StringRef module, const std::string& cause) {
  return failure("{}: error: {}", module.str(), StringRef(cause).rtrim().str());
}

/// LLVM's readers would end the process at an invalid module that has debug information.
void leaveVerifyingToUs() {
  cl::Option* option = cl::getRegisteredOptions().lookup("disable-auto-upgrade-debug-info");
  if (option != nullptr) static_cast<cl::opt<bool>*>(option)->setValue(true);
}

/// The bodies of bitcode are not read yet.
Result<std::unique_ptr<Module>> parse(const NvvmModule& input, LLVMContext& context) {
  const StringRef bytes(input.bytes);
  if (isBitcode(bytes.bytes_begin(), bytes.bytes_end())) {
    auto module = getLazyBitcodeModule({bytes, input.name}, context);
    if (!module) return errorIn(input.name, toString(module.takeError()));
    return std::move(*module);
  }
  SMDiagnostic problem;
  const std::string text = moderniseText(bytes.rtrim('\0'));
  if (std::unique_ptr<Module> module = parseAssembly({text, input.name}, problem, context)) return module;
  std::string message;
  raw_string_ostream stream(message);
  problem.print(nullptr, stream, false);
  return failure("{}", StringRef(message).rtrim().str());
}

bool isLibdevice(const Module& module) {
  return all_of(std::array{"__nv_sinf", "__nv_umul64hi"}, [&](const char* name) {
    const Function* function = module.getFunction(name);
    return function != nullptr && !function->isDeclaration();
  });
}

Status checkVersion(const Module& module) {
  // What a module with no version is taken for.
  std::array stated{1, 0, kNvvmIrVersions[2], kNvvmIrVersions[3]};
  const NamedMDNode* versions = module.getNamedMetadata("nvvmir.version");
  if (versions != nullptr && versions->getNumOperands() != 0) {
    for (const auto& [number, operand] : zip(stated, versions->getOperand(0)->operands())) {
      const auto* value = mdconst::dyn_extract_or_null<ConstantInt>(operand);
      number = value != nullptr ? static_cast<int>(value->getLimitedValue(INT_MAX)) : 0;
    }
  }
  for (const size_t major : {0, 2}) {
    if (stated[major] == kNvvmIrVersions[major] && stated[major + 1] <= kNvvmIrVersions[major + 1]) continue;
    const std::string cause =
        formatted("!nvvmir.version gives the {} version {}.{}, and libnvvm reads {}.{}", major == 0 ? "IR" : "debug",
                  stated[major], stated[major + 1], kNvvmIrVersions[major], kNvvmIrVersions[major + 1]);
    return Error{kOtherVersion, errorIn(module.getName(), cause).message};
  }
  return {};
}

Status check(Module& module) {
  if (llvm::Error error = module.materializeAll()) return errorIn(module.getName(), toString(std::move(error)));
  TRY(checkVersion(module));
  if (module.getTargetTriple().getArch() != Triple::nvptx64) {
    return errorIn(module.getName(), formatted("the target triple is '{}', and has to be 'nvptx64-nvidia-cuda'",
                                               module.getTargetTriple().str()));
  }
  std::string problems;
  raw_string_ostream stream(problems);
  bool hasBrokenDebugInfo = false;
  if (verifyModule(module, &stream, &hasBrokenDebugInfo)) return errorIn(module.getName(), problems);
  // LLVM 7 let more pass.
  if (hasBrokenDebugInfo || getDebugMetadataVersionFromModule(module) != DEBUG_METADATA_VERSION) StripDebugInfo(module);
  return {};
}

Status linkInto(Module& whole, std::unique_ptr<Module> part, Linker::Flags flags) {
  const std::string name = part->getName().str();
  std::string problems;
  whole.getContext().setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo* diagnostic, void* text) {
        raw_string_ostream stream(*static_cast<std::string*>(text));
        DiagnosticPrinterRawOStream printer(stream);
        if (diagnostic->getSeverity() == DS_Error) diagnostic->print(printer);
      },
      &problems);
  const bool failed = Linker::linkModules(whole, std::move(part), flags);
  whole.getContext().setDiagnosticHandlerCallBack(nullptr);
  return failed ? errorIn(name, problems) : Status();
}

/// The linker would drop a `linkonce` symbol that only a later module uses, so each is weak meanwhile.
Result<std::unique_ptr<Module>> linkAll(Modules modules, Linker::Flags flags) {
  StringMap<GlobalValue::LinkageTypes> discardable;
  for (const std::unique_ptr<Module>& module : drop_begin(modules)) {
    for (GlobalValue& symbol : module->global_values()) {
      if (!symbol.hasLinkOnceLinkage()) continue;
      discardable[symbol.getName()] = symbol.getLinkage();
      symbol.setLinkage(GlobalValue::WeakODRLinkage);
    }
  }
  for (std::unique_ptr<Module>& module : drop_begin(modules)) TRY(linkInto(*modules.front(), std::move(module), flags));
  for (const auto& [name, linkage] : discardable) {
    GlobalValue* symbol = modules.front()->getNamedValue(name);
    if (symbol != nullptr && symbol->hasWeakODRLinkage()) symbol->setLinkage(linkage);
  }
  return std::move(modules.front());
}

/// A call may have any type for a result that it does not use.
Status fitCalls(Function& declared, FunctionType& type) {
  for (User* user : make_early_inc_range(declared.users())) {
    auto* call = dyn_cast<CallInst>(user);
    if (call == nullptr || call->getCalledOperand() != &declared || call->getFunctionType() == &type) continue;
    if (!call->use_empty() || call->getFunctionType()->params() != type.params()) {
      std::string spelling;
      raw_string_ostream(spelling) << type;
      return errorIn(declared.getParent()->getName(),
                     formatted("libdevice's '{}' has the type '{}'", declared.getName().str(), spelling));
    }
    IRBuilder<>(call).CreateCall(&type, &declared, SmallVector<Value*>(call->args()));
    call->eraseFromParent();
  }
  return {};
}

}  // namespace

Result<std::unique_ptr<Module>> linkModules(std::span<const NvvmModule> modules, const DataLayout& layout,
                                            LLVMContext& context) {
  leaveVerifyingToUs();
  Modules whole;
  Modules lazy;
  for (const NvvmModule& input : modules) {
    std::unique_ptr<Module> module = TRY(parse(input, context));
    // Ours takes the place of any, since its math is each device's own.
    if (isLibdevice(*module)) continue;
    TRY(check(*module));
    module->setDataLayout(layout);
    (input.isLazy != 0 ? lazy : whole).push_back(std::move(module));
  }
  if (whole.empty()) return errorIn("libnvvm", "the program has no module but libdevice");
  std::unique_ptr<Module> linked = TRY(linkAll(std::move(whole), Linker::None));
  if (lazy.empty()) return linked;
  // Lazy modules may need each other. Of two definitions, the earlier counts.
  std::ranges::reverse(lazy);
  TRY(linkLibrary(*linked, TRY(linkAll(std::move(lazy), Linker::OverrideFromSrc))));
  return linked;
}

Status linkLibdevice(Module& module, const Toolkit& toolkit) {
  const auto isWanted = [](const Function& function) {
    return function.isDeclaration() && function.getName().starts_with("__nv_");
  };
  if (none_of(module, isWanted)) return {};
  std::unique_ptr<Module> library =
      TRY(loadLibrary(toolkit.root / "nvvm/libdevice/libdevice.10.bc", module.getContext()));
  for (Function& function : *library) {
    StringRef name = function.getName();
    if (function.isDeclaration() || !name.consume_front("__nv_")) continue;
    Function* declared = module.getFunction(function.getName());
    if (declared != nullptr && declared->isDeclaration()) TRY(fitCalls(*declared, *function.getFunctionType()));
    if (library->getFunction((kBackEndMathPrefix + name).str()) != nullptr) {
      function.deleteBody();
    } else {
      function.addFnAttr(Attribute::AlwaysInline);
    }
  }
  return linkLibrary(module, std::move(library));
}

}  // namespace vernier::compiler::nvvm
