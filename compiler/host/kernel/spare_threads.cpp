#include "compiler/host/kernel/spare_threads.h"

namespace vernier::compiler {

void markSpareThreads(std::span<const HostKernelCode> kernels) {
  for (const HostKernelCode& kernel : kernels) {
    if (kernel.variants.empty()) continue;
    for (const auto excluded : {Attribute::AlwaysInline, Attribute::MinSize, Attribute::OptimizeForSize})
      kernel.thread->removeFnAttr(excluded);
    kernel.thread->addFnAttr(Attribute::NoInline);
    kernel.thread->addFnAttr(Attribute::OptimizeNone);
  }
}

}  // namespace vernier::compiler
