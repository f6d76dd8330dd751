#include "compiler/ptx/translate/functions.h"

#include "compiler/lower/calls.h"
#include "compiler/lower/denormals.h"
#include "compiler/ptx/translate/inline_assembly.h"
#include "compiler/ptx/translate/line_table.h"
#include "compiler/ptx/translate/missing_features.h"
#include "compiler/ptx/translate/variables.h"

namespace vernier::compiler::ptx {
namespace {

/// A prototype may claim less alignment than the function behind it relies on.
constexpr uint64_t kCopyAlignment = 16;

bool fitsInteger(const Variable& variable) { return isPowerOf2_64(variable.bytes()) && variable.bytes() <= 8; }

Type* integerOf(LLVMContext& context, const Variable& variable) {
  return Type::getIntNTy(context, 8 * variable.bytes());
}

Type* bytesOf(LLVMContext& context, const Variable& variable) {
  return ArrayType::get(Type::getInt8Ty(context), variable.bytes());
}

/// Where a parameter or a result is kept, which is null after a failure.
AllocaInst* declareStorage(Emitter& e, const Variable& variable) {
  e.declare(variable);
  const Symbol* symbol = e.find(variable.name);
  return symbol->lanes.empty() ? dyn_cast<AllocaInst>(symbol->value) : symbol->lanes.front();
}

Type* storedType(const AllocaInst& storage, const Variable& variable) {
  return variable.space == Space::Register ? storage.getAllocatedType() : integerOf(storage.getContext(), variable);
}

void receive(Emitter& e, const Variable& parameter, Argument& argument) {
  // isspacep.param is true of a kernel's parameters, as it is of those that C++ declares __grid_constant__.
  const bool isOfKernel = isKernel(*argument.getParent());
  if (isOfKernel && argument.hasByValAttr()) argument.addAttr(Attribute::get(e.getContext(), "nvvm.grid_constant"));
  if (argument.hasByValAttr() || parameter.elements == 0)
    return e.bind(parameter.name, Symbol::ofVariable(argument, parameter));
  AllocaInst* storage = declareStorage(e, parameter);
  if (storage == nullptr) return;
  if (isOfKernel) storage->setMetadata(kGridConstant, MDNode::get(e.getContext(), {}));
  Value* bits = e.CreateBitOrPointerCast(&argument, integerOf(e.getContext(), parameter));
  e.CreateAlignedStore(e.CreateTrunc(bits, storedType(*storage, parameter)), storage, storage->getAlign());
}

void giveResults(Emitter& e, Function& function, const Signature& signature, ArrayRef<AllocaInst*> storages) {
  Type* returned = function.getReturnType();
  for (const auto& [index, result, storage] : enumerate(signature.results, storages)) {
    if (!returned->isVoidTy()) {
      e.CreateRet(
          e.CreateZExt(e.CreateAlignedLoad(storedType(*storage, result), storage, storage->getAlign()), returned));
      return;
    }
    e.CreateMemCpy(function.getArg(index), Align(), storage, storage->getAlign(), result.bytes());
  }
  e.CreateRetVoid();
}

/// The storage of a module's variable in one function, and the marker that names it in all of them.
using ThreadStorage = std::pair<AllocaInst*, std::string>;

void declareThreadVariable(Emitter& e, const Variable& variable, std::vector<ThreadStorage>& storages) {
  const Symbol* parameter = e.find(variable.name);
  AllocaInst* first = parameter == nullptr ? declareStorage(e, variable) : nullptr;
  if (first == nullptr) return;
  for (unsigned lane = 0; lane < (variable.space == Space::Register ? variable.lanes : 1); ++lane) {
    storages.emplace_back(lane == 0 ? first : e.find(variable.name)->lanes[lane],
                          formatted("{}{}.{}.{}.{}", kThreadVariableMarker.str(), e.around.source.name(), variable.name,
                                    variable.bytes(), lane));
  }
}

void shareWithOtherFunctions(Emitter& e, const ThreadStorage& storage) {
  AllocaInst& own = *storage.first;
  if (own.use_empty()) return;
  e.SetInsertPoint(own.getParent()->getTerminator());
  replaceAndErase(own, e.call(storage.second, e.getPtrTy(),
                              {e.getInt64(own.getDataLayout().getTypeAllocSize(own.getAllocatedType())),
                               e.getInt64(own.getAlign().value())}));
}

/// A function that has .ftz wherever it matters is like one that was compiled with -ftz=true.
void flushAsAWhole(Emitter& e, Function& function, std::span<const Statement> body) {
  const auto multipliesMatrices = [](const Statement& statement) { return statement.opcode.ends_with("mma"); };
  if (e.flushes.empty() || e.needsDenormals || any_of(body, multipliesMatrices)) return;
  for (SelectInst* flush : e.flushes) replaceAndErase(*flush, flush->getFalseValue());
  markFlushing(function);
}

}  // namespace

bool isReservedName(StringRef name) {
  return name.starts_with("__vernier_") || (name.starts_with("__nv_") && !name.starts_with("__nv_static_"));
}

CallingForm::CallingForm(LLVMContext& context, const Signature& signature, bool isKernel) {
  Type* pointer = PointerType::get(context, kGenericSpace);
  const bool returnsValue = signature.results.size() == 1 && fitsInteger(signature.results.front());
  SmallVector<Type*> types(returnsValue ? 0 : signature.results.size(), pointer);
  SmallVector<AttributeSet> passing(types.size());
  if (types.size() == 1) {
    passing[0] =
        AttributeSet::get(context, AttrBuilder(context).addStructRetAttr(bytesOf(context, signature.results[0])));
  }
  for (const Variable& parameter : signature.parameters) {
    AttrBuilder how(context);
    // A kernel's parameters have to lie where their alignment puts them.
    if (fitsInteger(parameter) && (!isKernel || parameter.alignment == parameter.bytes())) {
      types.push_back(isKernel && parameter.isPointer && parameter.bytes() == 8 ? pointer
                                                                                : integerOf(context, parameter));
    } else if (parameter.elements == 0) {
      // Only the caller knows the size, so the callee reads the caller's variable.
      types.push_back(pointer);
    } else {
      types.push_back(pointer);
      how.addByValAttr(bytesOf(context, parameter));
      how.addAlignmentAttr(isKernel ? parameter.alignment : std::max(parameter.alignment, kCopyAlignment));
    }
    passing.push_back(AttributeSet::get(context, how));
  }
  type = FunctionType::get(returnsValue ? integerOf(context, signature.results[0]) : Type::getVoidTy(context), types,
                           false);
  AttrBuilder whole(context);
  whole.addAttribute(Attribute::Convergent).addAttribute(Attribute::NoUnwind);
  attributes = AttributeList::get(context, AttributeSet::get(context, whole), {}, passing);
}

Function& declareFunction(Module& module, const FunctionSyntax& syntax) {
  const CallingForm form(module.getContext(), syntax.signature, syntax.isKernel);
  const StringRef name = syntax.name;
  Function& function = *Function::Create(form.type, GlobalValue::ExternalLinkage,
                                         name + (isReservedName(name) ? kLibraryNameSuffix : ""), module);
  function.setAttributes(form.attributes);
  if (syntax.isKernel) function.setCallingConv(CallingConv::PTX_Kernel);
  if (syntax.mostThreads != 0) function.addFnAttr("nvvm.maxntid", std::to_string(syntax.mostThreads));
  return function;
}

Status defineFunction(Function& function, const FunctionSyntax& syntax, Surroundings around,
                      std::span<const Variable* const> threadVariables) {
  if (!syntax.body) return {};
  function.setLinkage(linkageOf(syntax.linkage));
  if (syntax.clusterDirective != nullptr) {
    refuseFunction(function,
                   around.source.errorAt(syntax.clusterDirective, "clusters need compute capability 9.0").message);
    return {};
  }
  BasicBlock* entry = BasicBlock::Create(function.getContext(), "", &function);
  around.returnBlock = BasicBlock::Create(function.getContext(), "", &function);
  around.lines->startFunction(function, syntax.name);
  Emitter e(*entry, around);

  const Signature& signature = syntax.signature;
  SmallVector<AllocaInst*> results;
  for (const Variable& result : signature.results) results.push_back(declareStorage(e, result));
  const size_t first = function.arg_size() - signature.parameters.size();
  for (const auto& [index, parameter] : enumerate(signature.parameters))
    receive(e, parameter, *function.getArg(first + index));
  std::vector<ThreadStorage> threadStorages;
  for (const Variable* variable : threadVariables) declareThreadVariable(e, *variable, threadStorages);

  // What `alloca` allocates must not be taken for a variable of the entry block.
  BasicBlock* body = BasicBlock::Create(function.getContext(), "", &function);
  e.CreateBr(body);
  e.SetInsertPoint(body);
  if (const Status emitted = e.emit(*syntax.body); !emitted.ok()) {
    const std::optional<Error> missing = e.missingFeature();
    if (!missing) return emitted.error();
    refuseFunction(function, missing->message);
    return {};
  }
  e.CreateBr(around.returnBlock);
  around.returnBlock->moveAfter(e.GetInsertBlock());
  e.SetInsertPoint(around.returnBlock);
  giveResults(e, function, signature, results);
  for (const ThreadStorage& storage : threadStorages) shareWithOtherFunctions(e, storage);
  flushAsAWhole(e, function, *syntax.body);
  promoteRegisters(function);
  return {};
}

}  // namespace vernier::compiler::ptx
