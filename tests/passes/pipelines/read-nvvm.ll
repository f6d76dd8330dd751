; RUN: vernier-opt %s read-nvvm | FileCheck %s

declare void @llvm.nvvm.membar(i32)

; CHECK: call void @llvm.nvvm.membar.cta()
; CHECK: call float @__nv_fmodf(float %x, float %y)
define float @f(float %x, float %y) {
  call void @llvm.nvvm.membar(i32 1)
  %rest = frem float %x, %y
  ret float %rest
}
