// From the modules of a libnvvm program to one valid module. The message of a failure is a line for the log.
#pragma once

#include <span>

#include "common/abi/nvvm_job.h"
#include "compiler/support/ir.h"
#include "compiler/support/toolkit.h"

namespace vernier::compiler::nvvm {

/// The code of the failure for a module that is not of our version of NVVM IR.
inline constexpr int kOtherVersion = static_cast<int>(NvvmOutcome::OtherVersion);

/// Joins the modules, but for any libdevice among them. The result borrows nothing.
Result<std::unique_ptr<Module>> linkModules(std::span<const NvvmModule> modules, const DataLayout& layout,
                                            LLVMContext& context);

/// Adds what the module calls of the toolkit's libdevice, to be inlined. The math functions that each device has in a
/// form of its own stay declared.
Status linkLibdevice(Module& module, const Toolkit& toolkit);

}  // namespace vernier::compiler::nvvm
