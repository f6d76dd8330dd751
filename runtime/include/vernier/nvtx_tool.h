/* How the calls of NVTX reach a tool, such as Vernier's timeline. Each call has a slot in a table, which the library
   that NVTX_INJECTION64_PATH names may fill. The numbers and layouts are those of NVTX's interface for tools. */
#ifndef __VERNIER_NVTX_TOOL_H
#define __VERNIER_NVTX_TOOL_H

#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

enum {
  __VERNIER_NVTX_CALLBACKS = 1,
  __VERNIER_NVTX_CORE = 1,
  __VERNIER_NVTX_DRIVER = 2,
  __VERNIER_NVTX_RUNTIME = 4,
  __VERNIER_NVTX_DOMAINS = 5,
  __VERNIER_NVTX_MODULES = 6,
  __VERNIER_NVTX_SLOTS = 16
};

#ifdef __cplusplus
extern "C" {
#endif

typedef void (*__vernierNvtxFunction)(void);

typedef struct {
  size_t bytes;
  /* Gives an array of pointers to the slots, and its last index. */
  int (*findSlots)(int __module, __vernierNvtxFunction*** __slots, unsigned* __last);
} __vernierNvtxCallbacks;

typedef struct {
  pthread_once_t attached;
  __vernierNvtxFunction slots[__VERNIER_NVTX_MODULES][__VERNIER_NVTX_SLOTS];
  __vernierNvtxFunction* pointers[__VERNIER_NVTX_MODULES][__VERNIER_NVTX_SLOTS + 1];
} __vernierNvtxTables;

/* One for each program or library. */
__attribute__((weak, visibility("hidden"))) __vernierNvtxTables __vernierNvtx;

static __inline__ int __vernierNvtxFindSlots(int __module, __vernierNvtxFunction*** __slots, unsigned* __last) {
  int __slot;
  if (__module <= 0 || __module >= __VERNIER_NVTX_MODULES) return 0;
  for (__slot = 1; __slot < __VERNIER_NVTX_SLOTS; ++__slot)
    __vernierNvtx.pointers[__module][__slot] = &__vernierNvtx.slots[__module][__slot];
  if (__slots) *__slots = __vernierNvtx.pointers[__module];
  if (__last) *__last = __VERNIER_NVTX_SLOTS;
  return 1;
}

static __inline__ const void* __vernierNvtxFindTable(uint32_t __table) {
  static const __vernierNvtxCallbacks __callbacks = {sizeof(__vernierNvtxCallbacks), __vernierNvtxFindSlots};
  return __table == __VERNIER_NVTX_CALLBACKS ? &__callbacks : NULL;
}

static __inline__ void __vernierNvtxAttach(void) {
  union {
    void* symbol;
    int (*call)(const void* (*)(uint32_t));
  } __start;
  void* __tool;
  const char* __path = getenv("NVTX_INJECTION64_PATH");
  /* The runtime sets that variable, but the program may not have loaded it yet. */
  if (!__path && getenv("SCALE_TRACE")) __path = "libvernier.so.1";
  __tool = __path ? dlopen(__path, RTLD_LAZY) : NULL;
  __start.symbol = __tool ? dlsym(__tool, "InitializeInjectionNvtx2") : NULL;
  if (__start.symbol) __start.call(__vernierNvtxFindTable);
}

/* Null if no tool takes the call. */
static __inline__ __vernierNvtxFunction __vernierNvtxFind(int __module, int __slot) {
#ifndef NVTX_DISABLE
  pthread_once(&__vernierNvtx.attached, __vernierNvtxAttach);
#endif
  return __vernierNvtx.slots[__module][__slot];
}

#ifdef __cplusplus
}
#endif

/* Only libnvToolsExt gives the calls another linkage. */
#ifndef __VERNIER_NVTX_LINKAGE
#define __VERNIER_NVTX_LINKAGE static __inline__
#endif

/* Defines a call that returns nothing, or one that returns ALONE while there is no tool. */
#define __VERNIER_NVTX_DO(MODULE, SLOT, NAME, PARAMETERS, ARGUMENTS)                       \
  __VERNIER_NVTX_LINKAGE void NAME PARAMETERS {                                            \
    const __vernierNvtxFunction __tool = __vernierNvtxFind(__VERNIER_NVTX_##MODULE, SLOT); \
    if (__tool) ((void(*) PARAMETERS)__tool) ARGUMENTS;                                    \
  }
#define __VERNIER_NVTX_GET(MODULE, SLOT, RESULT, NAME, PARAMETERS, ARGUMENTS, ALONE)       \
  __VERNIER_NVTX_LINKAGE RESULT NAME PARAMETERS {                                          \
    const __vernierNvtxFunction __tool = __vernierNvtxFind(__VERNIER_NVTX_##MODULE, SLOT); \
    return __tool ? ((RESULT(*) PARAMETERS)__tool)ARGUMENTS : ALONE;                       \
  }
/* The two calls that name a kind of object, with narrow and with wide text. */
#define __VERNIER_NVTX_NAMES(MODULE, SLOT, NAME, OBJECT)                                              \
  __VERNIER_NVTX_DO(MODULE, SLOT, NAME##A, (OBJECT __object, const char* __name), (__object, __name)) \
  __VERNIER_NVTX_DO(MODULE, SLOT + 1, NAME##W, (OBJECT __object, const wchar_t* __name), (__object, __name))

#endif
