#include "interop/gl/functions.h"

#include <driver_types.h>

#include <array>
#include <map>
#include <mutex>

#include "common/shared_library.h"

namespace vernier::interop::gl {
namespace {

struct WindowSystem {
  const char* library;
  const char* currentContext;
  const char* procAddress;
};

constexpr std::array kWindowSystems{
    WindowSystem{"libEGL.so.1", "eglGetCurrentContext", "eglGetProcAddress"},
    WindowSystem{"libGLX.so.0", "glXGetCurrentContext", "glXGetProcAddressARB"},
    WindowSystem{"libGL.so.1", "glXGetCurrentContext", "glXGetProcAddressARB"},
};

/// Neither window system's function addresses depend on the context.
struct Binding {
  SharedLibrary library;
  void* (*currentContext)();
  Functions functions;
};

std::optional<Binding> bind(const WindowSystem& system) {
  const std::optional<SharedLibrary> library = SharedLibrary::ifLoaded(system.library);
  if (!library) return std::nullopt;
  auto* procAddress = library->find<void*(const char*)>(system.procAddress);
  Binding binding{*library, library->find<void*()>(system.currentContext), {}};
  if (procAddress == nullptr || binding.currentContext == nullptr || binding.currentContext() == nullptr)
    return std::nullopt;
#define ENTRY(NAME, TYPE) binding.functions.NAME = reinterpret_cast<PFNGL##TYPE##PROC>(procAddress("gl" #NAME));
  VERNIER_GL_FUNCTIONS(ENTRY)
#undef ENTRY
  return binding;
}

std::optional<Functions> functionsOfCurrentContext() {
  static std::mutex mutex;
  // Never destroyed: a resource may be unregistered during static destruction.
  static auto& bindings = *new std::map<const WindowSystem*, Binding>();
  const std::lock_guard lock(mutex);
  const auto ifCurrent = [](const Binding& binding) -> std::optional<Functions> {
    Functions functions = binding.functions;
    functions.context = binding.currentContext();
    return functions.context != nullptr ? std::optional(functions) : std::nullopt;
  };
  for (const auto& [system, binding] : bindings) {
    if (std::optional<Functions> functions = ifCurrent(binding)) return functions;
  }
  for (const WindowSystem& system : kWindowSystems) {
    if (std::optional<Binding> binding = bind(system))
      return ifCurrent(bindings.emplace(&system, std::move(*binding)).first->second);
  }
  return std::nullopt;
}

GLenum bindingQuery(GLenum target) {
  switch (target) {
    case GL_TEXTURE_2D: return GL_TEXTURE_BINDING_2D;
    case GL_TEXTURE_RECTANGLE: return GL_TEXTURE_BINDING_RECTANGLE;
    case GL_PIXEL_PACK_BUFFER: return GL_PIXEL_PACK_BUFFER_BINDING;
    case GL_PIXEL_UNPACK_BUFFER: return GL_PIXEL_UNPACK_BUFFER_BINDING;
    // The two copy targets are their own queries.
    default: return target;
  }
}

}  // namespace

Result<Functions> currentFunctions() {
  const std::optional<Functions> found = functionsOfCurrentContext();
  if (!found) return fail(cudaErrorInvalidGraphicsContext, "no OpenGL context is current on this thread");
  Functions gl = *found;
  const auto* text = reinterpret_cast<const char*>(gl.GetString(GL_VERSION));
  const std::string version = text != nullptr ? text : "";
  const size_t dot = version.find('.');
  if (dot != std::string::npos && dot > 0) gl.contextVersion = 10 * (version[dot - 1] - '0') + (version[dot + 1] - '0');
  if (version.starts_with("OpenGL ES") || gl.contextVersion < 32) {
    return fail(cudaErrorNotSupported, "the current context is '", version,
                "'; interop needs desktop OpenGL 3.2 or later");
  }
  return gl;
}

GLint Functions::integer(GLenum name) const {
  GLint value = 0;
  GetIntegerv(name, &value);
  return value;
}

bool Functions::has(int version, std::string_view extension) const {
  if (contextVersion >= version) return true;
  for (GLint index = integer(GL_NUM_EXTENSIONS); index-- > 0;) {
    if (reinterpret_cast<const char*>(GetStringi(GL_EXTENSIONS, index)) == extension) return true;
  }
  return false;
}

ScopedBinding::ScopedBinding(const Functions& gl, GLenum target, GLuint object)
    : bind_(target == GL_TEXTURE_2D || target == GL_TEXTURE_RECTANGLE ? gl.BindTexture : gl.BindBuffer),
      target_(target),
      previous_(gl.integer(bindingQuery(target))) {
  bind_(target, object);
  took_ = static_cast<GLuint>(gl.integer(bindingQuery(target))) == object;
}

}  // namespace vernier::interop::gl
