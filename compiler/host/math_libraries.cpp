#include "compiler/host/math_libraries.h"

#include <llvm/Analysis/VectorUtils.h>

#include "compiler/lower/math_functions.h"

namespace vernier::compiler {
namespace {

constexpr unsigned kRegisterBits = 256;

Function* declarePure(Module& module, const std::string& name, FunctionType* type) {
  auto* function = cast<Function>(module.getOrInsertFunction(name, type).getCallee());
  function->setDoesNotAccessMemory();
  function->setDoesNotThrow();
  function->setWillReturn();
  return function;
}

}  // namespace

bool hasVectorMath(const Function& function) {
  const MathFunction* math = mathFunctionOf(function);
  return math != nullptr && !math->sleefAccuracy.empty();
}

Value* callVectorMath(IRBuilderBase& builder, const Function& function, ArrayRef<Value*> arguments) {
  const MathFunction& math = *mathFunctionOf(function);
  Type* real = function.getReturnType();
  const unsigned width = kRegisterBits / real->getScalarSizeInBits();
  Type* piece = FixedVectorType::get(real, width);
  Function* routine =
      declarePure(*builder.GetInsertBlock()->getModule(),
                  concat("Sleef_", math.cName, real->isFloatTy() ? "f" : "d", width, "_", math.sleefAccuracy, "avx2"),
                  FunctionType::get(piece, SmallVector<Type*>(arguments.size(), piece), false));
  SmallVector<Value*> results;
  for (unsigned lane = 0; lane < cast<FixedVectorType>(arguments.front()->getType())->getNumElements(); lane += width) {
    const auto part = [&](Value* argument) {
      return builder.CreateShuffleVector(argument, createSequentialMask(lane, width, 0));
    };
    results.push_back(builder.CreateCall(routine, SmallVector<Value*>(map_range(arguments, part))));
  }
  return concatenateVectors(builder, results);
}

void callHostMath(Module& module) {
  for (Function& function : make_early_inc_range(module)) {
    const MathFunction* math = mathFunctionOf(function);
    if (math == nullptr) continue;
    std::string name = concat(math->cName, function.getReturnType()->isFloatTy() ? "f" : "");
    // Some of the C library's doubles, such as cbrt and tanh, miss CUDA's bounds.
    if (function.getReturnType()->isDoubleTy() && hasVectorMath(function))
      name = concat("Sleef_", name, "_", math->sleefAccuracy);
    function.replaceAllUsesWith(declarePure(module, name, function.getFunctionType()));
    function.eraseFromParent();
  }
}

}  // namespace vernier::compiler
