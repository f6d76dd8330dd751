// The operations of libnvvm. The runtime's helper reads the options and the IR.
#pragma once

#include <nvvm.h>

#include "common/abi/nvvm_job.h"

namespace vernier::nvvm {

const char* resultName(nvvmResult result);

Status createProgram(nvvmProgram* handle);
Status destroyProgram(nvvmProgram* handle);

enum class Loading : uint8_t { Whole, Lazy };

Status addModule(nvvmProgram handle, const char* module, size_t bytes, const char* name, Loading loading);
/// It compiles too, so that a compile with the same options has nothing left to do.
Status verify(nvvmProgram handle, int count, const char* const* options);
Status compile(nvvmProgram handle, int count, const char* const* options);

enum class Product : uint8_t { Output, Log };

Result<size_t> getProductSize(nvvmProgram handle, Product product);
Status copyProduct(nvvmProgram handle, Product product, char* to);

}  // namespace vernier::nvvm
