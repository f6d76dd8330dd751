; RUN: vernier-opt %s whole-program-for-nvrtc | FileCheck %s --implicit-check-not=@unreached

; The host may look a variable up by its name, though no kernel uses it.
; CHECK: @counter = {{.*}}addrspace(1) externally_initialized global i32 0
@_ZL7counter = internal addrspace(1) global i32 0

; CHECK: define ptx_kernel void @kernel(
define ptx_kernel void @kernel() {
  ret void
}

define void @unreached() {
  store i32 1, ptr addrspace(1) @_ZL7counter
  ret void
}
