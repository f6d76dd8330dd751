#include "compiler/lower/interface.h"

#include <llvm/Demangle/Demangle.h>

#include <filesystem>

#include "common/abi/kernel_abi.h"
#include "compiler/lower/launches.h"
#include "compiler/lower/references.h"
#include "compiler/support/call_graph.h"
#include "compiler/support/source_errors.h"

namespace vernier::compiler {
namespace {

uint64_t staticSharedBytes(Function& kernel) {
  uint64_t bytes = 0;
  for (const GlobalVariable* variable : sharedVariablesOf(reachableFunctions(kernel))) {
    if (variable->isDeclaration() || variable->getName().starts_with("__vernier_")) continue;
    bytes = alignTo(bytes, variable->getAlign().valueOrOne()) + sizeOf(*variable);
  }
  return bytes;
}

std::array<uint32_t, 3> requiredBlock(const Function& kernel) {
  std::array<uint32_t, 3> block{};
  StringRef rest = kernel.getFnAttribute(kRequiredBlockAttribute).getValueAsString();
  if (rest.empty()) return block;
  for (uint32_t& extent : block) {
    if (rest.consumeInteger(10, extent)) extent = 1;
    rest.consume_front(",");
  }
  return block;
}

bool mayUseHeap(Function& kernel) {
  GlobalVariable* heap = kernel.getParent()->getNamedGlobal(abi::kDeviceHeapSymbol);
  const auto namesHeap = [&](const Instruction& instruction) { return symbolsUsedBy(instruction).contains(heap); };
  return heap != nullptr && any_of(reachableFunctions(kernel),
                                   [&](const Function* each) { return any_of(instructions(*each), namesHeap); });
}

Status checkLimit(const Function& kernel, const char* what, uint64_t bytes, uint64_t limit) {
  if (bytes <= limit) return {};
  return sourceError(
      kernel, formatted("'{}' uses {} bytes of {}; the limit is {}", demangle(kernel.getName()), bytes, what, limit));
}

}  // namespace

Align parameterAlignment(const Argument& parameter) {
  const DataLayout& layout = parameter.getParent()->getDataLayout();
  if (!parameter.hasByValAttr()) return layout.getABITypeAlign(parameter.getType());
  return parameter.getParamAlign().value_or(layout.getABITypeAlign(parameter.getParamByValType()));
}

std::vector<KernelParameter> parameterLayout(const Function& kernel) {
  const DataLayout& layout = kernel.getDataLayout();
  std::vector<KernelParameter> parameters;
  uint32_t end = 0;
  for (const Argument& argument : kernel.args()) {
    Type* type = argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
    const auto offset = static_cast<uint32_t>(alignTo(end, parameterAlignment(argument)));
    const auto bytes = static_cast<uint32_t>(layout.getTypeAllocSize(type));
    parameters.push_back({offset, bytes});
    end = offset + bytes;
  }
  return parameters;
}

uint32_t maxBlockThreads(const Function& kernel) {
  return std::min<uint64_t>(kernel.getFnAttributeAsParsedInteger("nvvm.maxntid", abi::kMaxBlockThreads),
                            abi::kMaxBlockThreads);
}

uint64_t localBytes(Function& kernel) {
  uint64_t bytes = 0;
  for (Function* function : reachableFunctions(kernel)) {
    for (const AllocaInst* variable : allOf<AllocaInst>(*function)) {
      bytes = alignTo(bytes, variable->getAlign()) +
              variable->getAllocationSize(kernel.getDataLayout()).value_or(TypeSize::getFixed(0));
    }
  }
  return bytes;
}

Result<Container> describeInterface(Module& module) {
  Container container;
  container.source = std::filesystem::path(module.getSourceFileName()).filename();
  for (Function* kernel : kernelsOf(module)) {
    const uint64_t sharedBytes = staticSharedBytes(*kernel);
    TRY(checkLimit(*kernel, "static shared memory", sharedBytes, abi::kMaxStaticSharedBytes));
    TRY(checkLimit(*kernel, "local memory", localBytes(*kernel), abi::kMaxLocalBytes));
    KernelInfo info{kernel->getName().str(), parameterLayout(*kernel), static_cast<uint32_t>(sharedBytes),
                    maxBlockThreads(*kernel)};
    info.requiredBlock = requiredBlock(*kernel);
    info.architecture = kernel->getFnAttributeAsParsedInteger(kArchitectureAttribute, kComputeCapability);
    info.mayUseHeap = mayUseHeap(*kernel) ? 1 : 0;
    info.usesLaunchRoom = usesLaunchRoom(*kernel) ? 1 : 0;
    info.childNumber = childNumberOf(*kernel);
    info.refusal = kernel->getFnAttribute(kRefusalAttribute).getValueAsString();
    if (info.usesLaunchRoom != 0) info.parameters.pop_back();
    TRY(checkLimit(*kernel, "parameters", info.parameterBytes(), abi::kMaxParameterBytes));
    info.references = referencesPassedTo(*kernel);
    info.parameters.resize(info.parameters.size() - info.references.size());
    container.kernels.push_back(std::move(info));
  }
  uint64_t constantBytes = 0;
  for (const GlobalVariable& variable : module.globals()) {
    if (!isHostVisible(variable)) continue;
    container.variables.push_back({variable.getName().str(), sizeOf(variable), kindOf(variable)});
    if (variable.getAddressSpace() == kConstantSpace && !variable.getName().starts_with("__vernier_"))
      constantBytes += sizeOf(variable);
  }
  if (constantBytes > abi::kMaxConstantBytes) {
    return sourceError(module, formatted("the __constant__ variables take {} bytes; the limit is {}", constantBytes,
                                         abi::kMaxConstantBytes));
  }
  for (KernelInfo& kernel : container.kernels) kernel.constantBytes = constantBytes;
  return container;
}

}  // namespace vernier::compiler
