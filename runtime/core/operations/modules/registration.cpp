#include "runtime/core/operations/modules/registration.h"

#include "common/log.h"
#include "runtime/core/modules/nvidia_builds.h"
#include "runtime/core/modules/program.h"
#include "runtime/core/runtime.h"
#include "runtime/device/symbols.h"

namespace vernier::core {
namespace {

Program* programOf(void** handle) { return reinterpret_cast<Program*>(handle); }

void registerReference(void** handle, const void* variable, const char* name, VariableKind kind,
                       cudaTextureReadMode readMode) {
  Runtime& runtime = Runtime::instance();
  const auto* fields =
      static_cast<const textureReference*>(kind == VariableKind::TextureReference ? variable : nullptr);
  runtime.programs.references.add(
      programOf(handle), variable, name,
      std::make_shared<ImageReference>(runtime.allocations, device::demangled(name), kind, fields, readMode));
}

}  // namespace

void** registerContainer(const void* container) {
  return reinterpret_cast<void**>(Runtime::instance().programs.add(container));
}

void** registerWrappedContainer(const void* wrapper) {
  const auto& wrapped = *static_cast<const FatBinaryWrapper*>(wrapper);
  return registerContainer(wrapped.isOfDeviceLink() ? wrapper : wrapped.code);
}

void unregisterContainer(void** handle) {
  if (!Runtime::instance().isForkedChild()) Runtime::instance().programs.remove(programOf(handle));
}

void registerSymbol(void** handle, const void* hostAddress, const char* name) {
  Runtime::instance().programs.addSymbol(programOf(handle), hostAddress, name);
}

void registerTexture(void** handle, const void* variable, const char* name, bool readsFractions) {
  registerReference(handle, variable, name, VariableKind::TextureReference,
                    readsFractions ? cudaReadModeNormalizedFloat : cudaReadModeElementType);
}

void registerSurface(void** handle, const void* variable, const char* name) {
  registerReference(handle, variable, name, VariableKind::SurfaceReference, cudaReadModeElementType);
}

void registerManagedPointer(void** handle, void** pointer, const char* name, size_t bytes) {
  registerSymbol(handle, static_cast<const void*>(pointer), name);
  programOf(handle)->managedPointers.push_back({pointer, bytes});
}

void setManagedPointers(void** handle) {
  Program& program = *programOf(handle);
  std::call_once(program.setsManagedPointers, [&] {
    for (const auto [pointer, bytes] : program.managedPointers) {
      void* shadow = static_cast<void*>(pointer);
      void* address = findManagedAddress(shadow);
      // The host's code follows the pointer whatever has happened.
      *pointer = address != shadow ? address : std::calloc(1, bytes);
    }
  });
}

void* findManagedAddress(void* shadow) {
  Runtime& runtime = Runtime::instance();
  if (!runtime.start().ok()) return shadow;
  const Result<std::span<char>> variable = runtime.programs.variable(runtime.currentContext(), shadow);
  if (variable.ok()) return variable->data();
  static std::atomic<bool> reported = false;
  if (!reported.exchange(true) && !hasBeenReported(variable.error()))
    report("error", "a __managed__ variable cannot be used: " + variable.error().message);
  return shadow;
}

}  // namespace vernier::core
