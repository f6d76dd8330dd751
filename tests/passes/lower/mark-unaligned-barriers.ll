; RUN: vernier-opt %s mark-unaligned-barriers | FileCheck %s

; CHECK: define void @meet() [[MARKED:#[0-9]+]] {
define void @meet() {
  call void @llvm.nvvm.barrier.cta.sync.all(i32 0)
  ret void
}

; CHECK: define ptx_kernel void @calls() [[MARKED]] {
define ptx_kernel void @calls() {
  call void @meet()
  ret void
}

; CHECK: define ptx_kernel void @aligned() {
define ptx_kernel void @aligned() {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

; CHECK: attributes [[MARKED]] = { "vernier-unaligned-barriers" }
