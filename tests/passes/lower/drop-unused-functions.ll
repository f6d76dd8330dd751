; RUN: vernier-opt %s drop-unused-functions | FileCheck %s --implicit-check-not=@unreached

@table = addrspace(1) global ptr @pointedTo

; CHECK: define ptx_kernel void @kernel(
define ptx_kernel void @kernel() {
  call void @called()
  call void asm sideeffect "call inAssembly;", ""()
  ret void
}

; CHECK: define {{(dso_local )?}}void @called(
define void @called() {
  ret void
}

; CHECK: define {{(dso_local )?}}void @pointedTo(
define void @pointedTo() {
  ret void
}

; CHECK: define void @inAssembly(
define void @inAssembly() {
  ret void
}

define void @unreached() {
  call void @unreached()
  call void @called()
  ret void
}
