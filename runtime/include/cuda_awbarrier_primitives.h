/* Barriers in shared memory at which a thread arrives first and waits later. They are PTX's mbarrier objects. */
#ifndef _CUDA_AWBARRIER_PRIMITIVES_H_
#define _CUDA_AWBARRIER_PRIMITIVES_H_
#ifdef __CUDACC__

typedef unsigned long __mbarrier_t;
typedef unsigned long __mbarrier_token_t;

static constexpr __host__ __device__ unsigned __mbarrier_maximum_count() { return (1 << 14) - 1; }

__VERNIER_DEVICE void __mbarrier_init(__mbarrier_t* __barrier, unsigned __count) {
  asm volatile("mbarrier.init.b64 [%0], %1;" ::"l"(__barrier), "r"(__count) : "memory");
}

__VERNIER_DEVICE void __mbarrier_inval(__mbarrier_t*) {}

__VERNIER_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t* __barrier) {
  __mbarrier_token_t __token;
  asm volatile("mbarrier.arrive.b64 %0, [%1];" : "=l"(__token) : "l"(__barrier) : "memory");
  return __token;
}

__VERNIER_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t* __barrier) {
  __mbarrier_token_t __token;
  asm volatile("mbarrier.arrive_drop.b64 %0, [%1];" : "=l"(__token) : "l"(__barrier) : "memory");
  return __token;
}

/* How many had yet to arrive before the arrival that gave the token. */
__VERNIER_DEVICE unsigned __mbarrier_token_pending_count(__mbarrier_token_t __token) {
  unsigned __count;
  asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(__count) : "l"(__token));
  return __count;
}

__VERNIER_DEVICE bool __mbarrier_test_wait(__mbarrier_t* __barrier, __mbarrier_token_t __token) {
  unsigned __over;
  asm volatile("{ .reg .pred over; mbarrier.test_wait.b64 over, [%1], %2; selp.u32 %0, 1, 0, over; }"
               : "=r"(__over)
               : "l"(__barrier), "l"(__token)
               : "memory");
  return __over != 0;
}

__VERNIER_DEVICE bool __mbarrier_test_wait_parity(__mbarrier_t* __barrier, bool __parity) {
  unsigned __over;
  asm volatile("{ .reg .pred over; mbarrier.test_wait.parity.b64 over, [%1], %2; selp.u32 %0, 1, 0, over; }"
               : "=r"(__over)
               : "l"(__barrier), "r"((unsigned)__parity)
               : "memory");
  return __over != 0;
}

/* The time is only the longest that a thread may sleep, so these two need not sleep at all. */
__VERNIER_DEVICE bool __mbarrier_try_wait(__mbarrier_t* __barrier, __mbarrier_token_t __token, unsigned) {
  return __mbarrier_test_wait(__barrier, __token);
}

__VERNIER_DEVICE bool __mbarrier_try_wait_parity(__mbarrier_t* __barrier, bool __parity, unsigned) {
  return __mbarrier_test_wait_parity(__barrier, __parity);
}

#endif
#endif
