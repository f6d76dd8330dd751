#pragma once

#include "compiler/host/kernel/context_access.h"

namespace vernier::compiler {

/// Emits the code that is to replace one call, out of the fields and services of the abi::BlockContext.
class ContextBuilder : public IRBuilder<> {
 public:
  ContextBuilder(CallInst& call, ContextAccess& contexts) : IRBuilder<>(&call), call_(call), contexts_(contexts) {}

  Value* field(size_t offset, Type* type) { return readContext(*this, contexts_.context(*this), offset, type); }

  /// Calls the function that the context has at `offset`, with the context before these arguments.
  Value* callService(size_t offset, Type* result, SmallVector<Value*> arguments = {});

 private:
  void storePlace(uint64_t rank);

  CallInst& call_;
  ContextAccess& contexts_;
};

}  // namespace vernier::compiler
