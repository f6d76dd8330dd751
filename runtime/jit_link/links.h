// The operations of nvJitLink. They need no device: a link is checked now, and compiled by whichever device loads it.
#pragma once

#include <nvJitLink.h>

#include "common/result.h"

namespace vernier::jit_link {

/// Also gives a handle if an option is wrong, so that its log can be read.
Status createLink(nvJitLinkHandle* handle, uint32_t count, const char* const* options);
Status destroyLink(nvJitLinkHandle* handle);
Status addData(nvJitLinkHandle handle, nvJitLinkInputType type, const void* data, size_t bytes, const char* name);
Status addFile(nvJitLinkHandle handle, nvJitLinkInputType type, const char* path);
Status completeLink(nvJitLinkHandle handle);

enum class Product : uint8_t { Cubin, Ptx, ErrorLog, InfoLog };

Result<size_t> getProductSize(nvJitLinkHandle handle, Product product);
Status copyProduct(nvJitLinkHandle handle, Product product, void* to);

}  // namespace vernier::jit_link
