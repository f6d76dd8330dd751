// What compiled code does to make its kernels and variables known. It runs before main, and cannot be told of a
// failure.
#pragma once

#include <cstddef>

namespace vernier::core {

/// The result stands for the container in the other calls.
void** registerContainer(const void* container);
/// The same for what a compiler wraps around a container or a fat binary.
void** registerWrappedContainer(const void* wrapper);
void unregisterContainer(void** handle);
/// `hostAddress` is that of a kernel's stub, or of a variable's shadow.
void registerSymbol(void** handle, const void* hostAddress, const char* name);
void registerTexture(void** handle, const void* variable, const char* name, bool readsFractions);
void registerSurface(void** handle, const void* variable, const char* name);

/// NVIDIA's host code reaches a __managed__ variable through a pointer, and asks for those to be set before it uses
/// one.
void registerManagedPointer(void** handle, void** pointer, const char* name, size_t bytes);
void setManagedPointers(void** handle);

/// Where the host finds a __managed__ variable. With no device, the shadow has to do.
void* findManagedAddress(void* shadow);

}  // namespace vernier::core
