// The kernels of hsa_client.cpp. Plain clang compiles them, and all but the last run as one work-item.

#define KERNEL extern "C" [[clang::device_kernel, gnu::visibility("protected")]] void

using Word = unsigned;

KERNEL store(Word* to, const Word* /*from*/, Word value) { *to = value; }
KERNEL copy(Word* to, const Word* from, Word /*value*/) { *to = *from; }

KERNEL readRegister(Word* to, const Word* /*from*/, Word initialises) {
  Word value = 0;
  if (initialises != 0) __asm volatile("v_mov_b32 v40, 7" ::: "v40");
  __asm volatile("v_mov_b32 %0, v40" : "=v"(value)::"v40");
  *to = value;
}

KERNEL readLds(Word* to, const Word* /*from*/, Word initialises) {
  [[clang::loader_uninitialized]] static volatile __attribute__((address_space(3))) Word shared;
  if (initialises != 0) shared = 7;
  *to = shared;
}

KERNEL readScratch(Word* to, const Word* /*from*/, Word initialises) {
  volatile Word local[4];
  if (initialises != 0) local[initialises] = 7;
  *to = local[initialises];
}

KERNEL writeLds(Word* to, const Word* /*from*/, Word index) {
  [[clang::loader_uninitialized]] static volatile __attribute__((address_space(3))) Word shared[4];
  shared[index] = 7;
  *to = shared[index];
}

KERNEL writeScratch(Word* to, const Word* /*from*/, Word index) {
  volatile Word local[4];
  local[index] = 7;
  *to = local[index];
}

KERNEL useInstruction(Word* to, const Word* /*from*/, Word unknown) {
  if (unknown != 0) __asm volatile("s_ttracedata");
  *to = 7;
}

KERNEL updateAtomically(Word* to, const Word* /*from*/, Word byOr) {
  if (byOr != 0) {
    __scoped_atomic_fetch_or(to, 7, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  } else {
    __atomic_fetch_add(to, 7, __ATOMIC_RELAXED);
  }
}

/// Three instructions a round.
KERNEL loop(Word* to, const Word* /*from*/, Word rounds) {
  __asm volatile("1: s_sub_u32 %0, %0, 1\n s_cmp_lg_u32 %0, 0\n s_cbranch_scc1 1b" : "+s"(rounds)::"scc");
  *to = 7;
}

/// After a barrier the first wave reads a word at once, or dawdles, while the last dawdles less and then overwrites it.
/// The same goes for the last wave and the first. Each reader adds its part of 7 if it was in time.
KERNEL raceAfterBarrier(Word* to, const Word* /*from*/, Word readersDelay) {
  [[clang::loader_uninitialized]] static volatile __attribute__((address_space(3))) Word shared[2];
  const auto dawdle = [](Word rounds) {
    __asm volatile("1: s_sub_u32 %0, %0, 1\n s_cmp_lg_u32 %0, 0\n s_cbranch_scc1 1b" : "+s"(rounds)::"scc", "memory");
  };
  const Word item = __builtin_amdgcn_workitem_id_x();
  for (Word round = 0; round < 2; ++round) {
    const Word reader = round == 0 ? 0 : 255;
    if (item == reader) shared[round] = 3 + round;
    __builtin_amdgcn_s_barrier();
    if (item == reader) {
      dawdle(readersDelay);
      __atomic_fetch_add(to, shared[round], __ATOMIC_RELAXED);
    } else if (item == 255 - reader) {
      dawdle(30);
      shared[round] = 0;
    }
    __builtin_amdgcn_s_barrier();
  }
}
