// libcudart, libcuda and the others that programs link. Each entry point jumps to its function in
// the core library, so that a process has one runtime however many of its parts link their own copy. Programs may link
// this as C, so it uses nothing of the C++ library.

#include <dlfcn.h>
#include <driver_types.h>
#include <pthread.h>

#include <array>
#include <cstdio>
#include <cstring>

/// Defined by nvcc in the programs that it builds.
extern "C" __attribute__((weak, visibility("hidden"))) const char* __vernier_toolkit_libraries();

namespace {

constexpr const char* kCore = "libvernier.so.1";

struct EntryPoint {
  void* target;
  const char* name;
};

void* core = nullptr;

void openCore() {
  core = dlopen(kCore, RTLD_NOW | RTLD_LOCAL);
  if (core == nullptr && __vernier_toolkit_libraries != nullptr) {
    std::array<char, PATH_MAX> path{};
    std::snprintf(path.data(), path.size(), "%s/%s", __vernier_toolkit_libraries(), kCore);
    core = dlopen(path.data(), RTLD_NOW | RTLD_LOCAL);
  }
  if (core == nullptr) {
    std::fprintf(
        stderr,
        "vernier: error: %s; run the program under scaleenv, or add Vernier's lib64 folder to LD_LIBRARY_PATH\n",
        dlerror());
  }
}

int missingCall() { return VERNIER_MISSING_CORE; }
const char* missingErrorName() { return "cudaErrorInsufficientDriver"; }
const char* missingErrorString() { return "the runtime's core library is missing or too old"; }
cudaChannelFormatDesc missingChannelDesc() { return {}; }
void* missingManagedAddress(void* shadow) { return shadow; }

int missingDriverText(int /*error*/, const char** text) {
  if (text != nullptr) *text = missingErrorString();
  return missingCall();
}

void* standIn(const char* name) {
  if (std::strcmp(name, "cudaGetErrorName") == 0) return reinterpret_cast<void*>(missingErrorName);
  if (std::strncmp(name, "cuGetError", 10) == 0) return reinterpret_cast<void*>(missingDriverText);
  if (std::strstr(name, "GetErrorString") != nullptr) return reinterpret_cast<void*>(missingErrorString);
  if (std::strcmp(name, "cudaCreateChannelDesc") == 0) return reinterpret_cast<void*>(missingChannelDesc);
  if (std::strcmp(name, "__cudaManagedAddress") == 0) return reinterpret_cast<void*>(missingManagedAddress);
  return reinterpret_cast<void*>(missingCall);
}

}  // namespace

// Weak, since a program may link two of the static libraries.
extern "C" __attribute__((used, weak, visibility("hidden"))) void* vernierResolve(EntryPoint* entry) {
  static pthread_once_t opened = PTHREAD_ONCE_INIT;
  pthread_once(&opened, openCore);
  void* target = core != nullptr ? dlsym(core, entry->name) : nullptr;
  if (target == nullptr && core != nullptr)
    std::fprintf(stderr, "vernier: error: %s has no %s; upgrade Vernier\n", kCore, entry->name);
  if (target == nullptr) target = standIn(entry->name);
  __atomic_store_n(&entry->target, target, __ATOMIC_RELEASE);
  return target;
}

// The first call of an entry point comes here, with its EntryPoint in r11. The registers that may hold arguments are
// kept.
asm(R"(
  .pushsection .text
.LfirstCall:
  .irp register, rdi, rsi, rdx, rcx, r8, r9, rax
  pushq %\register
  .endr
  subq $128, %rsp
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movups %xmm\number, 16 * \number(%rsp)
  .endr
  movq %r11, %rdi
  call vernierResolve
  movq %rax, %r11
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movups 16 * \number(%rsp), %xmm\number
  .endr
  addq $128, %rsp
  .irp register, rax, r9, r8, rcx, rdx, rsi, rdi
  popq %\register
  .endr
  jmp *%r11
  .popsection

  .macro forward name, target, visibility
  .pushsection .text
  .globl \name
  .ifc \visibility, hidden
  .hidden \name
  .endif
  .type \name, @function
\name:
  leaq .Lentry_\name(%rip), %r11
  jmp *(%r11)
  .size \name, . - \name
  .section .data
  .balign 8
.Lentry_\name:
  .quad .LfirstCall, .Lname_\name
  .section .rodata
.Lname_\name:
  .asciz "\target"
  .popsection
  .endm
)"
#ifdef VERNIER_SHARED_FORWARDER
#define FORWARD(NAME, TARGET) "forward " #NAME ", " #TARGET ", default\n"
#else
#define FORWARD(NAME, TARGET) "forward " #NAME ", " #TARGET ", hidden\n"
#endif
#include "entry_points.def"
);
