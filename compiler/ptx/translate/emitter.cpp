// The emitter's walk over statements. operands.cpp has its reads and writes.

#include "compiler/ptx/translate/emitter.h"

#include "compiler/ptx/translate/instructions.h"
#include "compiler/ptx/translate/line_table.h"
#include "compiler/ptx/translate/missing_features.h"
#include "compiler/ptx/translate/variables.h"

namespace vernier::compiler::ptx {

const Symbol* Emitter::find(StringRef name) {
  if (const Symbol* symbol = scopes_.find(name); symbol != nullptr || !inModule()) return symbol;
  const auto found = around.moduleSymbols->find(name);
  return found != around.moduleSymbols->end() ? &found->second : nullptr;
}

void Emitter::bind(std::string_view name, const Symbol& symbol) {
  if (!scopes_.add(name, symbol)) rejectAt(name, "'{}' is defined twice", name);
}

void Emitter::declare(const Variable& declaration) {
  Function& function = *GetInsertBlock()->getParent();
  const std::string_view name = declaration.name;
  if (declaration.space == Space::Register) {
    // A function with inline assembly that NVIDIA's compiler calls may have been inlined twice here.
    if (!scopes_.addRegisters(declaration) && inModule()) rejectAt(name, "'{}' is defined twice", name);
  } else if (declaration.space < Space::Shared) {
    AllocaInst* variable = createVariable(function, ArrayType::get(getInt8Ty(), declaration.bytes()));
    variable->setAlignment(Align(declaration.alignment));
    bind(name, Symbol::ofVariable(*variable, declaration));
  } else if (!inModule() && declaration.space != Space::Shared) {
    reject("inline assembly cannot declare a .global or .const variable");
  } else if (Result<GlobalVariable*> variable = defineInnerVariable(*function.getParent(), declaration, around.source,
                                                                    [this](StringRef used) { return find(used); });
             variable.ok()) {
    bind(name, Symbol::ofVariable(**variable, declaration));
  } else {
    problem_ = variable.error();
  }
}

BasicBlock* Emitter::createBlock() { return BasicBlock::Create(Context, "", GetInsertBlock()->getParent()); }

void Emitter::startUnreachableBlock() { SetInsertPoint(createBlock()); }

void Emitter::endPath() {
  CreateUnreachable();
  startUnreachableBlock();
}

/// A jump may come before its label, or before its table of labels.
void Emitter::openScope(std::span<const Statement> rest) {
  scopes_.open();
  int depth = 0;
  for (const Statement& statement : rest) {
    depth += statement.kind == Statement::Kind::OpenScope ? 1 : 0;
    if (statement.kind == Statement::Kind::CloseScope && depth-- == 0) break;
    if (depth > 0) continue;
    if (statement.kind == Statement::Kind::Label)
      bind(statement.opcode, {.kind = Symbol::Kind::Label, .value = createBlock()});
    if (statement.kind == Statement::Kind::BranchTargets)
      bind(statement.opcode, {.kind = Symbol::Kind::BranchTargets, .targets = &statement});
  }
}

Status Emitter::emit(std::span<const Statement> statements) {
  begin(statements);
  return emitNext(statements.size());
}

void Emitter::begin(std::span<const Statement> statements) {
  remaining_ = statements;
  openScope(statements);
  outermost_ = scopes_.depth();
}

Status Emitter::emitNext(size_t count) {
  for (; count > 0 && problem_.ok(); --count) {
    current_ = &remaining_.front();
    remaining_ = remaining_.subspan(1);
    if (current_->kind == Statement::Kind::OpenScope) {
      openScope(remaining_);
    } else if (current_->kind != Statement::Kind::CloseScope) {
      emitStatement(*current_);
    } else if (scopes_.depth() > outermost_) {
      scopes_.close();
    } else {
      reject("this closes a scope that no earlier statement has opened");
    }
  }
  return problem_;
}

std::optional<Error> Emitter::missingFeature() const {
  if (current_ == nullptr || current_->kind != Statement::Kind::Instruction) return std::nullopt;
  if (!namesMissingFeature(*current_) && (!around.isForLaterTarget || failedAtName_)) return std::nullopt;
  if (failedAtName_) return problem_.error();
  // The handler's own complaint would be about the form that it knows.
  return around.source.errorAt(current_->where, "the instruction '{}.{}' is not supported in this form",
                               current_->opcode, vernier::join(current_->modifiers, "."));
}

void Emitter::declareTargets(const Statement& statement) {
  const Signature* signature = nullptr;
  for (const Operand& target : statement.operands) {
    const Symbol* function = find(target.name);
    if (function == nullptr || function->kind != Symbol::Kind::Function || function->signature == nullptr)
      return rejectAt(target.where, "this is not a function that has been declared");
    signature = function->signature;
  }
  bind(statement.opcode, {.kind = Symbol::Kind::Prototype, .signature = signature});
}

void Emitter::emitStatement(const Statement& statement) {
  switch (statement.kind) {
    case Statement::Kind::Instruction: return emitInstruction(statement);
    case Statement::Kind::Label: {
      auto* block = cast<BasicBlock>(find(statement.opcode)->value);
      CreateBr(block);
      block->moveAfter(GetInsertBlock());
      return SetInsertPoint(block);
    }
    case Statement::Kind::Declaration:
      for (const Variable& variable : statement.variables) declare(variable);
      return;
    case Statement::Kind::Location:
      if (around.lines != nullptr) around.lines->moveTo(statement);
      return;
    case Statement::Kind::Prototype:
      return bind(statement.opcode, {.kind = Symbol::Kind::Prototype, .signature = &statement.prototype});
    case Statement::Kind::CallTargets: return declareTargets(statement);
    default: return;
  }
}

void Emitter::emitInstruction(const Statement& instruction) {
  types_.clear();
  unusedModifiers_.clear();
  operandsUsed_ = 0;
  for (const std::string_view modifier : instruction.modifiers) {
    const std::optional<DataType> named = DataType::named(modifier);
    if (named) types_.push_back(*named);
    if (!named) unusedModifiers_.push_back(modifier);
  }
  Handler handler = any_of(types_, [](DataType each) { return each.isReal(); }) ? realHandler(opcode()) : nullptr;
  for (const auto family : {integerHandler, conversionHandler, memoryHandler, threadHandler, callHandler, imageHandler,
                            matrixHandler, videoHandler, realHandler}) {
    if (handler == nullptr) handler = family(opcode());
  }
  if (handler == nullptr)
    return rejectName(instruction.where, "the instruction '{}' is unknown, or not supported", instruction.opcode);

  if (around.lines != nullptr) SetCurrentDebugLocation(around.lines->locationOf(instruction));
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
  if (!unusedModifiers_.empty())
    rejectAt(unusedModifiers_.front().data() - 1, "'.{}' is not supported here", unusedModifiers_.front());
  if (operandsUsed_ < operandCount())
    rejectAt(instruction.operands[operandsUsed_].where, "it has {} operands, and takes {}", operandCount(),
             operandsUsed_);
}

const Operand& Emitter::operand(size_t index) {
  static const Operand kMissing;
  operandsUsed_ = std::max(operandsUsed_, index + 1);
  if (index < operandCount()) return current_->operands[index];
  reject("operand {} is missing", index + 1);
  return kMissing;
}

bool Emitter::has(StringRef modifier) {
  const std::string_view wanted = modifier;
  std::erase(unusedModifiers_, wanted);
  return is_contained(current_->modifiers, wanted);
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
  if (type.kind != DataType::Kind::Float) return getIntNTy(type.bits);
  return type.bits == 32 ? getFloatTy() : getDoubleTy();
}

unsigned Emitter::vectorLanes() { return 1U << (choice({"v2", "v4"}) + 1); }

BasicBlock* Emitter::label(const Operand& name) {
  if (const Symbol* symbol = find(name.name); symbol != nullptr && symbol->kind == Symbol::Kind::Label)
    return cast<BasicBlock>(symbol->value);
  rejectName(name.where, "there is no label '{}' in this scope", name.name);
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
