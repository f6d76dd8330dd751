; RUN: vernier-opt --target=gfx1030 %s make-state-machines | FileCheck %s --implicit-check-not=vernier.general.path

declare void @__vernier_barrier()

; CHECK-LABEL: @marked(
; CHECK-NOT: @__vernier_barrier
; CHECK: resume:
; CHECK: dispatch:
; CHECK: switch i32 {{.*}}, label %schedule [
; CHECK: i32 1, label %resume
; CHECK: schedule:
; CHECK: call i32 @__vernier_reschedule(
define ptx_kernel void @marked() "vernier.general.path" {
  call void @__vernier_barrier()
  ret void
}

; CHECK-LABEL: @unmarked(
; CHECK-NEXT: call void @__vernier_barrier()
define ptx_kernel void @unmarked() {
  call void @__vernier_barrier()
  ret void
}

declare i32 @value()
declare void @use(i32)

; `long` is needed beside each of the others, which can share a variable.
; CHECK-LABEL: @kept(
; CHECK: call void @use(i32 [[SHORT:%.*]])
; CHECK: call void @use(i32 [[SHORT]])
; CHECK-NOT: call void @use(i32 [[SHORT]])
; CHECK: dispatch:
define ptx_kernel void @kept() "vernier.general.path" {
  %long = call i32 @value()
  %first = call i32 @value()
  call void @__vernier_barrier()
  call void @use(i32 %first)
  %second = call i32 @value()
  call void @__vernier_barrier()
  call void @use(i32 %second)
  call void @use(i32 %long)
  ret void
}
