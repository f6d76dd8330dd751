#include "compiler/ptx/link/linker.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>

#include "common/abi/ptx_container.h"
#include "common/advice.h"
#include "compiler/lower/launches.h"
#include "compiler/ptx/link/calls.h"
#include "compiler/ptx/link/library_calls.h"
#include "compiler/ptx/link/readable_names.h"
#include "compiler/ptx/translate/adapters.h"
#include "compiler/ptx/translate/functions.h"
#include "compiler/ptx/translate/missing_features.h"
#include "compiler/support/error_codes.h"
#include "compiler/support/passes.h"

namespace vernier::compiler::ptx {
namespace {

constexpr size_t kMostReportedSymbols = 20;

/// LLVM declares another file's kernel as a `.func`, whose address goes to the launch.
bool standsForKernel(const Function& declared) {
  return declared.isDeclaration() && !isKernel(declared) && none_of(declared.uses(), [](const Use& use) {
           const auto* call = dyn_cast<CallBase>(use.getUser());
           return call != nullptr && call->isCallee(&use);
         });
}

StringRef nameInSource(StringRef name) {
  name.consume_back(kLibraryNameSuffix);
  return name;
}

std::string quoted(StringRef symbol) { return formatted("'{}'", readableName(nameInSource(symbol))); }

/// NVIDIA's driver would supply such a function.
bool isOfDeviceRuntime(StringRef name) {
  name.consume_front("__");
  return name != "cudaDeviceSynchronize" && name.consume_front("cuda") && !name.empty() &&
         (isUpper(name.front()) || name.starts_with("_syscall"));
}

/// All that a kernel or a visible variable refers to, however indirectly.
SetVector<const Constant*> neededSymbols(const Module& module) {
  SetVector<const Constant*> needed;
  for (const Function& function : module) {
    if (isKernel(function) && !function.isDeclaration()) needed.insert(&function);
  }
  for (const GlobalVariable& variable : module.globals()) {
    if (isHostVisible(variable) && !variable.hasLocalLinkage()) needed.insert(&variable);
  }
  const auto addOperands = [&](const User& user) {
    for (const Value* operand : user.operands()) {
      if (isa<Constant>(operand) && !isa<ConstantData>(operand)) needed.insert(cast<Constant>(operand));
    }
  };
  for (size_t next = 0; next < needed.size();) {
    const Constant* constant = needed[next++];
    addOperands(*constant);
    if (const auto* function = dyn_cast<Function>(constant)) for_each(instructions(*function), addOperands);
  }
  return needed;
}

}  // namespace

Status InputLinker::addPtx(const std::string& name, std::string_view text) {
  SmallVector<StringRef> modules;
  StringRef(text).split(modules, kPtxModuleSeparator);
  for (const auto& [index, module] : enumerate(modules)) {
    Input& input = inputs_.emplace_back(index == 0 ? name : formatted("{}, module {}", name, index + 1));
    input.module = TRY(translateModule(input.source.emplace(SourceText::ofModule(input.name, module)), context_));
    TRY(verify(*input.module.ir, "translating PTX"));
  }
  return {};
}

Status InputLinker::addBitcode(const std::string& name, std::string_view bitcode) {
  auto module = parseBitcodeFile({bitcode, name}, context_);
  if (!module) return failure("cannot read relocatable device code: {}", toString(module.takeError()));
  inputs_.emplace_back((*module)->getSourceFileName()).module.ir = std::move(*module);
  return {};
}

Error InputLinker::errorAt(const Input& input, StringRef symbol, const std::string& cause) {
  const char* place = input.module.places.lookup(symbol);
  if (input.source && place != nullptr) return input.source->errorAt(place, "{}", cause);
  return Error{kSourceError, formatted("{}: error: {}", input.name, cause)};
}

Status InputLinker::collectDefinitions() {
  for (const Input& input : inputs_) {
    for (GlobalValue& symbol : input.module.ir->global_values()) {
      if (symbol.isDeclarationForLinker() || symbol.hasLocalLinkage() || symbol.hasAppendingLinkage()) continue;
      const auto [entry, isNew] = definitions_.try_emplace(symbol.getName(), &input, &symbol);
      if (isNew) continue;
      const Definition& earlier = entry->second;
      if (earlier.symbol->getValueID() != symbol.getValueID() || earlier.symbol->getType() != symbol.getType() ||
          (earlier.symbol->hasExternalLinkage() && symbol.hasExternalLinkage())) {
        return errorAt(input, symbol.getName(),
                       formatted("{} is defined in '{}' already", quoted(symbol.getName()), earlier.input->name));
      }
      if (symbol.hasExternalLinkage()) entry->second = {&input, &symbol};
    }
  }
  return {};
}

/// Makes a declaration fit what will define it. The same goes for a weak definition that gives way.
Status InputLinker::resolve(const Input& input, GlobalValue& declared, const Module& library) {
  const std::string name = declared.getName().str();
  const auto found = definitions_.find(name);
  const bool isDefined = found != definitions_.end();
  auto* caller = dyn_cast<Function>(&declared);
  const auto mismatch = [&] {
    return errorAt(input, name,
                   formatted("the declaration of {} does not match its definition in {}", quoted(StringRef(name)),
                             isDefined ? formatted("'{}'", found->second.input->name) : "the device library"));
  };
  const auto* defined = isDefined ? dyn_cast<Function>(found->second.symbol) : nullptr;
  if (isDefined && (caller == nullptr || defined == nullptr))
    return found->second.symbol->getType() == declared.getType() ? Status() : mismatch();
  if (isDefined && passesAlike(*caller, *defined)) return {};
  // Lowering deals with what clang and the instructions' handlers declare.
  const bool isWritten = input.module.places.contains(name);
  if (!isDefined && (caller == nullptr || !isWritten)) {
    if (declared.getAddressSpace() != kSharedSpace && isWritten) unresolved_.try_emplace(name, &input);
    return {};
  }

  Module& module = *caller->getParent();
  caller->setName("");
  Function* callee = nullptr;
  if (isDefined) {
    callee = Function::Create(defined->getFunctionType(), GlobalValue::ExternalLinkage, name, module);
    callee->setAttributes(defined->getAttributes());
    callee->setCallingConv(defined->getCallingConv());
  } else {
    callee = declareLibraryFunction(module, library, nameInSource(name));
  }
  if (callee == nullptr) {
    caller->setName(name);
    if (!isOfDeviceRuntime(name)) {
      unresolved_.try_emplace(name, &input);
      return {};
    }
    refuseFunction(*caller, errorAt(input, name, formatted("kernels cannot call '{}'", libraryNameOf(name))).message);
    caller->setLinkage(GlobalValue::InternalLinkage);
    return {};
  }
  if (isKernel(*callee) && standsForKernel(*caller)) {
    caller->replaceAllUsesWith(callee);
    return {};
  }
  if (!canAdapt(*caller, *callee)) return caller->use_empty() ? Status() : mismatch();
  caller->deleteBody();
  caller->setComdat(nullptr);
  defineAsCallOf(*caller, *callee);
  caller->setLinkage(GlobalValue::InternalLinkage);
  return {};
}

Status InputLinker::checkResolved(Module& linked) const {
  const SetVector<const Constant*> needed = neededSymbols(linked);
  std::vector<std::string> errors;
  for (GlobalValue& symbol : linked.global_values()) {
    const Input* input = symbol.isDeclaration() ? unresolved_.lookup(symbol.getName()) : nullptr;
    if (input == nullptr) continue;
    if (!needed.contains(&symbol)) {
      symbol.replaceAllUsesWith(Constant::getNullValue(symbol.getType()));
    } else if (nameInSource(symbol.getName()) == "cudaDeviceSynchronize") {
      errors.push_back(errorAt(*input, symbol.getName(), kKernelsCannotWait).message);
    } else if (errors.size() < kMostReportedSymbols) {
      errors.push_back(errorAt(*input, symbol.getName(),
                               formatted("the {}{} is used, and no input defines it",
                                         isa<Function>(symbol) ? "function " : "variable ", quoted(symbol.getName())))
                           .message);
    }
  }
  return errors.empty() ? Status() : Error{kSourceError, vernier::join(errors, "\n")};
}

bool InputLinker::mayNeedLibrary() const {
  return any_of(inputs_, [](const Input& input) {
    return any_of(*input.module.ir, [&](const Function& function) {
      return function.isDeclarationForLinker() && input.module.places.contains(function.getName());
    });
  });
}

Result<std::unique_ptr<Module>> InputLinker::link(const Module& library) {
  if (inputs_.empty()) return failure("there is nothing to link");
  TRY(collectDefinitions());
  for (const Input& input : inputs_) {
    for (GlobalValue* symbol : SmallVector<GlobalValue*>(make_pointer_range(input.module.ir->global_values()))) {
      if (symbol->isDeclaration() || symbol->isWeakForLinker()) TRY(resolve(input, *symbol, library));
      // The linker would drop one that only a later input uses.
      if (symbol->hasLinkOnceLinkage()) symbol->setLinkage(GlobalValue::WeakODRLinkage);
    }
    if (!input.source) continue;
    for (Function& function : *input.module.ir) function.addFnAttr(kFromPtx);
  }
  std::unique_ptr<Module> linked = std::move(inputs_.front().module.ir);
  Linker linker(*linked);
  for (Input& input : drop_begin(inputs_)) {
    if (linker.linkInModule(std::move(input.module.ir))) return failure("cannot link '{}'", input.name);
  }
  refuseCallers(*linked);
  adaptIndirectCalls(*linked);
  endPathsThatNeverReturn(*linked);
  TRY(checkResolved(*linked));
  return linked;
}

Error InputLinker::withSourceLines(const Error& error) const {
  std::vector<std::string> lines;
  for (const StringRef line : split(error.message, '\n')) {
    lines.push_back(line.str());
    for (const Input& input : inputs_) {
      StringRef rest = line;
      unsigned number = 0;
      if (input.source && rest.consume_front(input.source->name() + ":") && !rest.consumeInteger(10, number) &&
          rest.consume_front(": error: ")) {
        lines.back() = input.source->errorAt(input.source->startOfLine(number), "{}", rest.str()).message;
      }
    }
  }
  return Error{error.code, vernier::join(lines, "\n")};
}

}  // namespace vernier::compiler::ptx
