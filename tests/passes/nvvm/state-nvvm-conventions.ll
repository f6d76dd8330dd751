; RUN: vernier-opt %s state-nvvm-conventions | FileCheck %s

; CHECK: Function Attrs: convergent
; CHECK: atomicrmw add ptr %p, i32 1 syncscope("device") monotonic
; CHECK: cmpxchg ptr %p, i32 1, i32 2 syncscope("device") monotonic monotonic
; CHECK: "bar.sync 0;", ""() #
; CHECK: "=r"(){{$}}
define void @f(ptr %p) {
  atomicrmw add ptr %p, i32 1 seq_cst
  cmpxchg ptr %p, i32 1, i32 2 acq_rel acquire
  call void asm sideeffect "bar.sync 0;", ""()
  call i32 asm "mov.u32 $0, 1;", "=r"()
  ret void
}
