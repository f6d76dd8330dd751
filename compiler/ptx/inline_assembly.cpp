#include "compiler/ptx/inline_assembly.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ptx/emitter.h"

namespace vernier::compiler::ptx {
namespace {

constexpr const char* kProblem = "vernier.ptx.problem";

const InlineAsm& assemblyOf(const CallBase& call) { return *cast<InlineAsm>(call.getCalledOperand()); }

unsigned outputCount(const CallBase& call) {
  if (call.getType()->isVoidTy()) return 0;
  return call.getType()->isStructTy() ? call.getType()->getStructNumElements() : 1;
}

std::string registerName(unsigned number) { return concat("%", number); }

/// Operands become registers, or numbers where they are constant inputs.
Result<std::vector<Statement>> parse(const CallBase& call) {
  const InlineAsm::ConstraintInfoVector constraints = assemblyOf(call).ParseConstraints();
  std::string text;
  for (StringRef rest = assemblyOf(call).getAsmString(); !rest.empty();) {
    unsigned number = 0;
    if (!rest.consume_front("$") || rest.starts_with("$")) {
      text += rest.front();
      rest = rest.drop_front();
    } else if (rest.consume_front("{:uid}")) {
      text += "0";
    } else if (const size_t bracket = StringRef("(|)").find(rest.empty() ? ' ' : rest.front());
               bracket != StringRef::npos) {
      text += "{|}"[bracket];
      rest = rest.drop_front();
    } else {
      const bool inBraces = rest.consume_front("{");
      if (rest.consumeInteger(10, number) || number >= constraints.size())
        return failure("it names an operand that it lacks");
      if (inBraces) rest = rest.split('}').second;
      const bool isImmediate =
          number >= outputCount(call) && is_contained({"n", "i"}, constraints[number].Codes.front());
      const auto* constant =
          isImmediate ? dyn_cast<ConstantInt>(call.getArgOperand(number - outputCount(call))) : nullptr;
      text += constant != nullptr ? std::to_string(constant->getSExtValue()) : registerName(number);
    }
  }
  return parseStatements(text);
}

/// Those whose scope is still open when the statements end.
void noteLastingRegisters(std::span<const Statement> statements, LastingRegisters& lasting) {
  std::vector<std::vector<const Statement*>> open(1);
  for (const Statement& statement : statements) {
    if (statement.kind == Statement::Kind::OpenScope) open.emplace_back();
    if (statement.kind == Statement::Kind::CloseScope && open.size() > 1) open.pop_back();
    if (statement.kind == Statement::Kind::Declaration && statement.opcode == "reg" && statement.modifiers.size() == 1)
      open.back().push_back(&statement);
  }
  for (const auto& scope : open) {
    for (const Statement* declaration : scope) {
      const unsigned bits = DataType::named(declaration->modifiers.front()).value_or(kWord).bits;
      for (const Operand& declared : declaration->operands)
        lasting[declared.name] = std::max(lasting[declared.name], bits);
    }
  }
}

Status define(Function& function, const CallBase& call, std::span<const Statement> statements,
              const LastingRegisters& lasting) {
  const InlineAsm& assembly = assemblyOf(call);
  const InlineAsm::ConstraintInfoVector constraints = assembly.ParseConstraints();
  const bool clobbersMemory = assembly.getConstraintString().contains("~{memory}");
  Emitter e(*BasicBlock::Create(function.getContext(), "", &function), lasting,
            assembly.hasSideEffects() && clobbersMemory);

  const unsigned outputs = outputCount(call);
  Type* result = call.getType();
  SmallVector<AllocaInst*> registers;
  for (unsigned number = 0; number < outputs + function.arg_size(); ++number) {
    Argument* input = number >= outputs ? function.getArg(number - outputs) : nullptr;
    Type* type =
        input != nullptr ? input->getType() : (result->isStructTy() ? result->getStructElementType(number) : result);
    if (constraints[number].isIndirect || !type->isSingleValueType())
      return failure("operand ", number, " is not a register");
    unsigned tied = 0;
    if (input != nullptr && !StringRef(constraints[number].Codes.front()).getAsInteger(10, tied)) {
      e.addAlias(registerName(number), *registers.emplace_back(registers[tied]));
    } else {
      registers.push_back(e.declareRegister(registerName(number), function.getDataLayout().getTypeSizeInBits(type)));
    }
    if (input == nullptr) continue;
    Value* bits = e.CreateBitOrPointerCast(input, e.getIntNTy(function.getDataLayout().getTypeSizeInBits(type)));
    e.CreateStore(e.CreateZExtOrTrunc(bits, registers.back()->getAllocatedType()), registers.back());
  }

  // All that an empty statement can be for is to keep accesses from moving.
  if (statements.empty() && (clobbersMemory || outputs == 0))
    e.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
  TRY(e.emit(statements));

  Value* returned = outputs > 0 ? PoisonValue::get(result) : nullptr;
  for (unsigned number = 0; number < outputs; ++number) {
    Value* value = e.CreateBitOrPointerCast(e.CreateLoad(registers[number]->getAllocatedType(), registers[number]),
                                            result->isStructTy() ? result->getStructElementType(number) : result);
    returned = result->isStructTy() ? e.CreateInsertValue(returned, value, number) : value;
  }
  e.Insert(ReturnInst::Create(function.getContext(), returned));
  return {};
}

Status translate(CallBase& call, std::span<const Statement> statements, const LastingRegisters& lasting) {
  Function& function = *Function::Create(call.getFunctionType(), GlobalValue::InternalLinkage, "asm", call.getModule());
  function.setConvergent();
  const Status status = define(function, call, statements, lasting);
  if (!status.ok()) {
    function.eraseFromParent();
    return status;
  }
  replaceAndErase(call, IRBuilder<>(&call).CreateCall(&function, SmallVector<Value*>(call.args())));
  return {};
}

}  // namespace

void translateInlineAssembly(Module& module) {
  std::vector<std::pair<CallBase*, Result<std::vector<Statement>>>> pieces;
  LastingRegisters lasting;
  for (CallBase* call : allOf<CallBase>(module)) {
    if (!call->isInlineAsm()) continue;
    const auto& statements = pieces.emplace_back(call, parse(*call)).second;
    if (statements.ok()) noteLastingRegisters(*statements, lasting);
  }
  for (const auto& [call, statements] : pieces) {
    const Status status = statements.ok() ? translate(*call, *statements, lasting) : statements.error();
    if (!status.ok()) call->addFnAttr(Attribute::get(module.getContext(), kProblem, status.error().message));
  }
}

std::string whyNotTranslated(const CallBase& assembly) {
  return "inline PTX: " + assembly.getFnAttr(kProblem).getValueAsString().str();
}

void joinInlineAssembly(Module& module) {
  for (Function& function : module) {
    StringMap<AllocaInst*> variables;
    for (CallInst* call : allOf<CallInst>(function)) {
      const StringRef name = call->getCalledOperand()->getName();
      if (name.starts_with(kLastingRegisterMarker)) {
        AllocaInst*& variable = variables[name];
        if (variable == nullptr) {
          variable = createVariable(function, call->getArgOperand(0)->getType());
          IRBuilder<>(variable->getNextNode()).CreateStore(call->getArgOperand(0), variable);
        }
        replaceAndErase(*call, variable);
      } else if (name == kExitMarker && isKernel(function)) {
        BasicBlock* block = call->getParent();
        block->splitBasicBlock(call);
        block->getTerminator()->eraseFromParent();
        IRBuilder<>(block).CreateRetVoid();
        call->eraseFromParent();
      }
    }
  }
}

}  // namespace vernier::compiler::ptx
