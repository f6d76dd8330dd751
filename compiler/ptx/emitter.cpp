#include "compiler/ptx/emitter.h"

#include "compiler/ptx/instructions.h"

namespace vernier::compiler::ptx {
namespace {

using Kind = DataType::Kind;

std::string keyOf(const Operand& named) {
  return named.selector.empty() ? named.name : named.name + "." + named.selector;
}

}  // namespace

std::optional<DataType> DataType::named(StringRef name) {
  if (name == "pred") return kPredicate;
  if (name == "tf32") return DataType{Kind::Bits, 32};
  if (name == "f16" || name == "f16x2") return DataType{Kind::Half, name == "f16" ? 16U : 32U};
  if (name == "bf16" || name == "bf16x2") return DataType{Kind::Bfloat, name == "bf16" ? 16U : 32U};
  const size_t kind = StringRef("bus?f").find(name.front());
  unsigned bits = 0;
  if (kind == StringRef::npos || name.drop_front().getAsInteger(10, bits) || !isPowerOf2_32(bits) ||
      bits < (name.front() == 'f' ? 32 : 8) || bits > (name.front() == 'b' ? 128 : 64)) {
    return std::nullopt;
  }
  return DataType{static_cast<Kind>(kind), bits};
}

AllocaInst* Emitter::declareRegister(const std::string& name, unsigned bits) {
  AllocaInst* variable = createVariable(*GetInsertBlock()->getParent(), getIntNTy(bits));
  // An instruction may read bits that nothing has written, and ignore them.
  IRBuilder<>(variable->getParent(), std::next(variable->getIterator())).CreateStore(getIntN(bits, 0), variable);
  addAlias(name, *variable);
  return variable;
}

BasicBlock* Emitter::createBlock() { return BasicBlock::Create(Context, "", GetInsertBlock()->getParent()); }

void Emitter::startUnreachableBlock() { SetInsertPoint(createBlock()); }

/// A jump may come before its label.
void Emitter::openScope(std::span<const Statement> rest) {
  scopes_.emplace_back();
  int depth = 0;
  for (const Statement& statement : rest) {
    depth += statement.kind == Statement::Kind::OpenScope ? 1 : 0;
    if (statement.kind == Statement::Kind::CloseScope && depth-- == 0) break;
    if (statement.kind == Statement::Kind::Label && depth == 0) scopes_.back()[statement.opcode].label = createBlock();
  }
}

Status Emitter::emit(std::span<const Statement> statements) {
  openScope(statements);
  const size_t outermost = scopes_.size();
  for (const auto& [index, statement] : enumerate(statements)) {
    current_ = &statement;
    if (statement.kind == Statement::Kind::OpenScope) {
      openScope(statements.subspan(index + 1));
    } else if (statement.kind == Statement::Kind::CloseScope) {
      // Inline assembly may close a scope that an earlier piece opened.
      const bool isUnopened = scopes_.size() == outermost;
      scopes_.pop_back();
      if (isUnopened) openScope(statements.subspan(index + 1));
    } else if (statement.kind == Statement::Kind::Label) {
      BasicBlock* block = scopes_.back()[statement.opcode].label;
      if (!block->empty() || block == GetInsertBlock())
        return failure("the label '", statement.opcode, "' is defined twice");
      CreateBr(block);
      SetInsertPoint(block);
    } else if (statement.kind == Statement::Kind::Declaration) {
      declare(statement);
    } else {
      emitInstruction(statement);
    }
    if (!problem_.empty()) return failure("'", statement.text, "': ", problem_);
  }
  return {};
}

void Emitter::declare(const Statement& declaration) {
  if (declaration.opcode == "pragma") return;
  const std::optional<DataType> type =
      declaration.modifiers.empty() ? std::nullopt : DataType::named(declaration.modifiers.back());
  if (!type) return reject("the declaration has no type");
  const unsigned lanes =
      is_contained(declaration.modifiers, "v4") ? 4 : (is_contained(declaration.modifiers, "v2") ? 2 : 1);
  const Align alignment(
      PowerOf2Ceil(std::clamp<uint64_t>(declaration.alignment, divideCeil(lanes * type->bits, 8), 4096)));
  Function& function = *GetInsertBlock()->getParent();
  for (const Operand& declared : declaration.operands) {
    Type* bytes = ArrayType::get(getInt8Ty(), std::max<uint64_t>(declared.bits, 1) * lanes * type->bits / 8);
    if (declaration.opcode == "reg" && lanes == 1) {
      if (!lasting_.contains(declared.name)) declareRegister(declared.name, type->bits);
    } else if (declaration.opcode == "reg") {
      for (unsigned lane = 0; lane < lanes; ++lane)
        addAlias(concat(declared.name, ".", "rgba"[lane]),
                 *declareRegister(concat(declared.name, ".", "xyzw"[lane]), type->bits));
    } else if (declaration.opcode == "local") {
      AllocaInst* variable = createVariable(function, bytes);
      variable->setAlignment(alignment);
      scopes_.back()[declared.name].variable = variable;
    } else if (declaration.opcode == "shared") {
      auto* variable =
          new GlobalVariable(*function.getParent(), bytes, false, GlobalValue::InternalLinkage, UndefValue::get(bytes),
                             declared.name, nullptr, GlobalValue::NotThreadLocal, kSharedSpace);
      variable->setAlignment(alignment);
      scopes_.back()[declared.name].variable = variable;
    } else {
      reject("the directive '.", declaration.opcode, "' is not supported here");
    }
  }
}

void Emitter::emitInstruction(const Statement& instruction) {
  types_.clear();
  unusedModifiers_.clear();
  operandsUsed_ = 0;
  for (const std::string& modifier : instruction.modifiers) {
    const std::optional<DataType> named = DataType::named(modifier);
    if (named) types_.push_back(*named);
    if (!named) unusedModifiers_.push_back(modifier);
  }
  Handler handler = any_of(types_, [](DataType each) { return each.isReal(); }) ? realHandler(opcode()) : nullptr;
  for (const auto family :
       {integerHandler, conversionHandler, memoryHandler, threadHandler, videoHandler, realHandler}) {
    if (handler == nullptr) handler = family(opcode());
  }
  if (handler == nullptr) return reject("the instruction '", instruction.opcode, "' is unknown, or not supported");

  BasicBlock* after = nullptr;
  if (instruction.guard) {
    BasicBlock* guarded = createBlock();
    after = createBlock();
    CreateCondBr(read(*instruction.guard, kPredicate), guarded, after);
    SetInsertPoint(guarded);
  }
  handler(*this);
  if (after != nullptr) {
    CreateBr(after);
    SetInsertPoint(after);
  }
  if (!unusedModifiers_.empty()) reject("'.", unusedModifiers_.front(), "' is not supported here");
  if (operandsUsed_ < operandCount()) reject("it has ", operandCount(), " operands, and takes ", operandsUsed_);
}

const Operand& Emitter::operand(size_t index) {
  static const Operand kMissing;
  operandsUsed_ = std::max(operandsUsed_, index + 1);
  if (index < operandCount()) return current_->operands[index];
  reject("operand ", index + 1, " is missing");
  return kMissing;
}

bool Emitter::has(StringRef modifier) {
  std::erase(unusedModifiers_, modifier);
  return is_contained(current_->modifiers, modifier);
}

int Emitter::choice(ArrayRef<StringRef> modifiers) {
  const auto* found = find_if(modifiers, [this](StringRef each) { return has(each); });
  return found != modifiers.end() ? static_cast<int>(found - modifiers.begin()) : -1;
}

void Emitter::ignore(ArrayRef<StringRef> prefixes) {
  std::erase_if(unusedModifiers_, [&](StringRef modifier) {
    return any_of(prefixes, [&](StringRef prefix) { return modifier.starts_with(prefix); });
  });
}

DataType Emitter::type(size_t index) {
  if (index < types_.size()) return types_[index];
  reject("a type is missing");
  return kWord;
}

DataType Emitter::integerType(size_t index) {
  if (!type(index).isReal()) return type(index);
  reject("it needs an integer type");
  return kWord;
}

Type* Emitter::irType(DataType type) {
  if (type.kind != Kind::Float) return getIntNTy(type.bits);
  return type.bits == 32 ? getFloatTy() : getDoubleTy();
}

const Emitter::Symbol* Emitter::find(StringRef name) const {
  for (const StringMap<Symbol>& scope : reverse(scopes_)) {
    if (const auto found = scope.find(name); found != scope.end()) return &found->second;
  }
  return nullptr;
}

Value* Emitter::lastingRegister(StringRef name, unsigned bits) {
  return call(kLastingRegisterMarker + name, getPtrTy(), {getIntN(bits, 0)});
}

std::pair<Value*, Type*> Emitter::findRegister(const Operand& named) {
  if (const Symbol* symbol = find(keyOf(named)); symbol != nullptr && symbol->address != nullptr)
    return {symbol->address, cast<AllocaInst>(symbol->address)->getAllocatedType()};
  const unsigned bits = lasting_.lookup(keyOf(named));
  if (bits == 0) return {};
  return {lastingRegister(named.name, bits), getIntNTy(bits)};
}

Value* Emitter::readName(const Operand& source, DataType type) {
  if (const auto [address, stored] = findRegister(source); address != nullptr) return CreateLoad(stored, address);
  if (Value* special = readSpecialRegister(*this, source)) return special;
  const Symbol* symbol = find(source.name);
  Value* variable = symbol != nullptr ? symbol->variable : GetInsertBlock()->getModule()->getNamedGlobal(source.name);
  if (variable != nullptr) {
    if (variable->getType()->getPointerAddressSpace() != kSharedSpace)
      variable = CreateAddrSpaceCast(variable, getPtrTy());
    return CreatePtrToInt(variable, getInt64Ty());
  }
  if (find(source.name + ".x") == nullptr) {
    reject("'", keyOf(source), "' is not declared, or not supported");
  } else {
    reject("name the parts of the vector '", source.name, "' in braces");
  }
  return getIntN(type.bits, 0);
}

Value* Emitter::read(const Operand& source, DataType type) {
  Type* result = irType(type);
  Value* bits = getIntN(type.bits, 0);
  if (source.kind == Operand::Kind::Integer && type.kind == Kind::Float) {
    return ConstantFP::get(result, static_cast<double>(static_cast<int64_t>(source.bits)));
  }
  if (source.kind == Operand::Kind::Integer) {
    bits = getInt64(source.bits);
  } else if (source.kind == Operand::Kind::Real && (type.bits == 32 || type.bits == 64)) {
    bits = CreateBitCast(ConstantFP::get(irType({Kind::Float, type.bits}), bit_cast<double>(source.bits)),
                         bits->getType());
  } else if (source.kind == Operand::Kind::Vector && type.bits % source.parts.size() == 0) {
    const unsigned each = type.bits / source.parts.size();
    for (const auto& [index, part] : enumerate(source.parts))
      bits = CreateOr(bits, CreateShl(CreateZExt(read(part, {Kind::Bits, each}), bits->getType()), index * each));
  } else if (source.kind == Operand::Kind::Name) {
    bits = readName(source, type);
  } else {
    reject("an operand is not a value of its type");
  }
  Value* value = CreateBitCast(CreateIntCast(bits, getIntNTy(type.bits), type.isSigned()), result);
  if (!source.isNegated) return value;
  if (type.kind == Kind::Float) return CreateFNeg(value);
  return type.kind == Kind::Predicate ? CreateNot(value) : CreateNeg(value);
}

void Emitter::write(const Operand& destination, Value* value, DataType type) {
  const unsigned width = value->getType()->getPrimitiveSizeInBits();
  Value* bits = CreateBitCast(value, getIntNTy(width));
  if (destination.kind == Operand::Kind::Vector && width % destination.parts.size() == 0) {
    const unsigned each = width / destination.parts.size();
    for (const auto& [index, part] : enumerate(destination.parts))
      write(part, CreateTrunc(CreateLShr(bits, index * each), getIntNTy(each)), type);
    return;
  }
  if (destination.name == "_") return;
  const auto [address, stored] = findRegister(destination);
  if (address == nullptr) return reject("'", keyOf(destination), "' is not a register that has been declared");
  CreateStore(CreateIntCast(bits, stored, type.isSigned()), address);
}

void Emitter::givePair(Value* value, DataType type, Value* predicate) {
  const Operand& destination = operand(0);
  if (destination.kind != Operand::Kind::Pair) return give(value, type);
  write(destination.parts[0], value, type);
  write(destination.parts[1], predicate, kPredicate);
}

Value* Emitter::address(size_t index, unsigned space) {
  const Operand& place = operand(index);
  if (place.kind != Operand::Kind::Address) {
    reject("operand ", index + 1, " must be an address in brackets");
    return ConstantPointerNull::get(getPtrTy(space));
  }
  Value* base = CreateIntToPtr(read(place.parts.front(), space == kSharedSpace ? kWord : kLong), getPtrTy(space));
  return CreatePtrAdd(base, getInt64(place.bits));
}

BasicBlock* Emitter::label(const Operand& name) {
  if (const Symbol* symbol = find(name.name); symbol != nullptr && symbol->label != nullptr) return symbol->label;
  reject("there is no label '", name.name, "' in this piece of assembly");
  return GetInsertBlock();
}

Value* Emitter::call(const Twine& name, Type* result, ArrayRef<Value*> arguments) {
  const SmallVector<Type*> types(map_range(arguments, [](const Value* argument) { return argument->getType(); }));
  CallInst* made = CreateCall(
      GetInsertBlock()->getModule()->getOrInsertFunction(name.str(), FunctionType::get(result, types, false)),
      arguments);
  made->setConvergent();
  return made;
}

}  // namespace vernier::compiler::ptx
