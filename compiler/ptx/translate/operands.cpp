// The emitter's reads and writes of registers, constants and addresses.

#include "compiler/lower/references.h"
#include "compiler/ptx/syntax/expressions.h"
#include "compiler/ptx/translate/instructions.h"

namespace vernier::compiler::ptx {
namespace {

using Kind = Operand::Kind;

constexpr std::string_view kSelectors = "xyzwrgba";

std::string spelling(const Operand& named) {
  return formatted("{}{}{}", named.name, named.selector.empty() ? "" : ".", named.selector);
}

}  // namespace

Value* Emitter::carry() {
  if (!inModule()) return call(kCarryMarker, getPtrTy(), {});
  if (carry_ == nullptr) carry_ = createVariable(*GetInsertBlock()->getParent(), getInt1Ty());
  return carry_;
}

Emitter::Register Emitter::findRegister(const Operand& named) {
  const Symbol* symbol = named.kind == Kind::Name ? find(named.name) : nullptr;
  if (symbol == nullptr) return {};
  const size_t place = kSelectors.find(named.selector);
  const size_t selectorLength = symbol->lanes.size() > 1 ? 1 : 0;
  if (named.selector.size() != selectorLength || place == std::string_view::npos || place % 4 >= symbol->lanes.size())
    return {};
  AllocaInst* storage = symbol->lanes[place % 4];
  return {storage, storage->getAllocatedType()->getIntegerBitWidth()};
}

unsigned Emitter::lanesOfRegister(const Operand& named) {
  const Symbol* symbol = named.kind == Kind::Name && named.selector.empty() ? find(named.name) : nullptr;
  return symbol != nullptr && symbol->lanes.size() > 1 ? symbol->lanes.size() : 0;
}

SmallVector<Operand, 4> Emitter::lanesOf(const Operand& whole, unsigned count) {
  if (whole.kind == Kind::Vector && whole.parts.size() == count) return {whole.parts.begin(), whole.parts.end()};
  if (whole.kind != Kind::Vector && count == 1) return {whole};
  if (lanesOfRegister(whole) != count) {
    rejectAt(whole.where, "it needs {} values in braces", count);
    return SmallVector<Operand, 4>(count);
  }
  SmallVector<Operand, 4> lanes(count, whole);
  for (unsigned lane = 0; lane < count; ++lane) lanes[lane].selector = kSelectors.substr(lane, 1);
  return lanes;
}

/// Null for anything but a variable or a function.
Value* Emitter::addressOfSymbol(const Operand& named) {
  if (named.kind != Kind::Name || !named.selector.empty()) return nullptr;
  const Symbol* symbol = find(named.name);
  if (symbol == nullptr) return inModule() ? nullptr : GetInsertBlock()->getModule()->getNamedGlobal(named.name);
  return symbol->kind == Symbol::Kind::Variable || symbol->kind == Symbol::Kind::Function ? symbol->value : nullptr;
}

Value* Emitter::addressOfElement(const Operand& element) {
  const Symbol* array = find(element.parts[0].name);
  if (array == nullptr || array->kind != Symbol::Kind::Variable) {
    rejectAt(element.where, "'{}' is not an array", element.parts[0].name);
    return ConstantPointerNull::get(getPtrTy());
  }
  const Operand& index = element.parts[1];
  const unsigned bits = findRegister(index).bits;
  Value* position = CreateSExtOrTrunc(read(index, {DataType::Kind::Signed, bits != 0 ? bits : 64}), getInt64Ty());
  return CreatePtrAdd(array->value, CreateMul(position, getInt64(array->declaration->elementBytes())));
}

Value* Emitter::readAddress(Value* pointer, const Operand& source, DataType type) {
  // The name of a texture or surface reference stands for its object.
  if (auto* variable = dyn_cast<GlobalVariable>(pointer);
      variable != nullptr && kindOf(*variable) != VariableKind::Plain)
    return CreateLoad(getInt64Ty(), CreateAddrSpaceCast(variable, getPtrTy()));
  if (pointer->getType()->getPointerAddressSpace() != kSharedSpace) {
    if (inModule() && type.bits < 64) rejectAt(source.where, "only a shared address fits {} bits", type.bits);
    pointer = CreateAddrSpaceCast(pointer, getPtrTy());
  }
  return CreatePtrToInt(pointer, getInt64Ty());
}

Value* Emitter::readName(const Operand& source, DataType type) {
  if (const Register found = findRegister(source); found.address != nullptr) {
    if (inModule() && type.bits == 1 && found.bits != 1) rejectAt(source.where, "'{}' is not a predicate", source.name);
    if (inModule() && found.bits < type.bits)
      rejectAt(source.where, "'{}' has {} bits, and this needs {}", source.name, found.bits, type.bits);
    return CreateLoad(getIntNTy(found.bits), found.address);
  }
  if (Value* pointer = addressOfSymbol(source)) return readAddress(pointer, source, type);
  if (Value* special = readSpecialRegister(*this, source)) return special;
  rejectName(source.where, "'{}' is not declared, or not supported", spelling(source));
  return getIntN(type.bits, 0);
}

/// Of any width.
Value* Emitter::readBits(const Operand& source, DataType type) {
  if (const std::optional<uint64_t> bits = bitsOf(source, type)) return getInt64(*bits);
  const unsigned lanes = source.kind == Kind::Vector ? source.parts.size() : lanesOfRegister(source);
  if (lanes > 0 && type.bits % lanes == 0) {
    const unsigned each = type.bits / lanes;
    Value* whole = getIntN(type.bits, 0);
    for (const auto& [index, part] : enumerate(lanesOf(source, lanes)))
      whole = CreateOr(CreateShl(CreateZExt(read(part, {DataType::Kind::Bits, each}), whole->getType()), index * each),
                       whole);
    return whole;
  }
  if (source.kind == Kind::Element) return readAddress(addressOfElement(source), source, type);
  if (source.kind == Kind::Name) {
    Value* value = readName(source, type);
    return source.bits == 0 ? value : CreateAdd(value, CreateSExtOrTrunc(getInt64(source.bits), value->getType()));
  }
  rejectAt(source.where, "an operand is not a value of its type");
  return getIntN(type.bits, 0);
}

Value* Emitter::read(const Operand& source, DataType type) {
  Value* value =
      CreateBitCast(CreateIntCast(readBits(source, type), getIntNTy(type.bits), type.isSigned()), irType(type));
  if (!source.isNegated) return value;
  if (type.kind == DataType::Kind::Float) return CreateFNeg(value);
  return type.kind == DataType::Kind::Predicate ? CreateNot(value) : CreateNeg(value);
}

void Emitter::write(const Operand& destination, Value* value, DataType type) {
  const unsigned width = value->getType()->getPrimitiveSizeInBits();
  Value* bits = CreateBitCast(value, getIntNTy(width));
  const unsigned lanes = destination.kind == Kind::Vector ? destination.parts.size() : lanesOfRegister(destination);
  if (lanes > 0 && width % lanes == 0) {
    const unsigned each = width / lanes;
    for (const auto& [index, part] : enumerate(lanesOf(destination, lanes)))
      write(part, CreateTrunc(index == 0 ? bits : CreateLShr(bits, index * each), getIntNTy(each)), type);
    return;
  }
  if (destination.name == "_") return;
  if (destination.kind != Kind::Name || destination.bits != 0 || destination.isNegated)
    return rejectAt(destination.where, "the result needs a register");
  const Register found = findRegister(destination);
  if (found.address == nullptr)
    return rejectName(destination.where, "'{}' is not a register that has been declared", spelling(destination));
  // Handlers give a truth value in whatever width they have it.
  if (inModule() && found.bits > 1 && found.bits < width)
    rejectAt(destination.where, "'{}' has {} bits, and the result has {}", destination.name, found.bits, width);
  CreateStore(CreateIntCast(bits, getIntNTy(found.bits), type.isSigned()), found.address);
}

void Emitter::writeResultPair(Value* value, DataType type, Value* predicate) {
  const Operand& destination = operand(0);
  if (destination.kind != Kind::Pair) return writeResult(value, type);
  write(destination.parts[0], value, type);
  write(destination.parts[1], predicate, kPredicate);
}

Value* Emitter::address(size_t index, unsigned space) {
  const auto inSpace = [&](Value* pointer, const char* where) -> Value* {
    const bool isShared = pointer->getType()->getPointerAddressSpace() == kSharedSpace;
    if (space != kGenericSpace && isShared != (space == kSharedSpace))
      rejectAt(where, "the variable is in another state space");
    return CreateAddrSpaceCast(CreateAddrSpaceCast(pointer, getPtrTy()), getPtrTy(space));
  };
  const Operand& place = operand(index);
  if (place.kind == Kind::Element) return inSpace(addressOfElement(place), place.where);
  if (place.kind != Kind::Address || place.parts.size() != 1) {
    rejectAt(place.where, "operand {} must be an address in brackets", index + 1);
    return ConstantPointerNull::get(getPtrTy(space));
  }
  Operand base = place.parts.front();
  const uint64_t offset = base.kind == Kind::Name ? std::exchange(base.bits, 0) : 0;
  Value* pointer = addressOfSymbol(base);
  pointer = pointer != nullptr ? inSpace(pointer, base.where)
                               : CreateIntToPtr(read(base, space == kSharedSpace ? kWord : kLong), getPtrTy(space));
  return offset == 0 ? pointer : CreatePtrAdd(pointer, getInt64(offset));
}

}  // namespace vernier::compiler::ptx
