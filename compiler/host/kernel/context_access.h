// How compiled code reaches its abi::BlockContext.
#pragma once

#include <span>

#include "compiler/host/kernel/kernel_code.h"

namespace vernier::compiler {

/// A field that never changes under the running thread.
Value* readContext(IRBuilderBase& builder, Value* context, size_t offset, Type* type);
Value* readBlockSize(IRBuilderBase& builder, Value* context, unsigned dimension);
/// The threads in each row that one call of the variant runs.
Value* readRowThreads(IRBuilderBase& builder, Value* context, const VectorVariant& variant);

/// An entry point is handed the context. The functions that it calls find it in a thread-local variable, so that their
/// signatures stay those that function pointers expect.
class ContextAccess {
 public:
  ContextAccess(Module& module, std::span<const HostKernelCode> kernels);

  /// Valid from `builder`'s position on.
  Value* context(IRBuilderBase& builder);

 private:
  DenseSet<const Function*> entries_;
  GlobalVariable* current_;
};

/// The pass `publish-context`.
/// Expects: thread entries and block entries.
/// Leaves: the context's size and alignment on each entry's parameter. A thread that calls other functions first stores
/// it in the thread-local variable.
void publishContext(Module& module, std::span<const HostKernelCode> kernels);

}  // namespace vernier::compiler
