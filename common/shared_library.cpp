#include "common/shared_library.h"

#include <dlfcn.h>

namespace vernier {

SharedLibrary::SharedLibrary(void* handle) : handle_(handle, dlclose) {}

Result<SharedLibrary> SharedLibrary::open(const std::string& name) {
  void* handle = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) return failure(dlerror());
  return SharedLibrary(handle);
}

std::optional<SharedLibrary> SharedLibrary::ifLoaded(const std::string& name) {
  void* handle = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL | RTLD_NOLOAD);
  if (handle == nullptr) return std::nullopt;
  return SharedLibrary(handle);
}

void* SharedLibrary::address(const std::string& symbol) const { return dlsym(handle_.get(), symbol.c_str()); }

}  // namespace vernier
