; RUN: vernier-opt %s nvvm | FileCheck %s --implicit-check-not=@__nv_fabsf

; CHECK: %variable = alloca float
; CHECK: call float @llvm.fabs.f32(float %x)
define void @f(float %x) {
  %variable = alloca float
  %size = call float @__nv_fabsf(float %x)
  store float %size, ptr %variable
  ret void
}

define internal float @__nv_fabsf(float %x) alwaysinline {
  %size = call float @llvm.fabs.f32(float %x)
  ret float %size
}
