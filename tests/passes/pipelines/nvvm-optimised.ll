; RUN: vernier-opt %s nvvm-optimised | FileCheck %s

; CHECK-NOT: alloca
; CHECK: call float @llvm.nvvm.div.full(float %x, float %y)
define float @f(float %x, float %y) "vernier.loose-division" {
  %variable = alloca float
  store float %x, ptr %variable
  %dividend = load float, ptr %variable
  %quotient = fdiv float %dividend, %y
  ret float %quotient
}
