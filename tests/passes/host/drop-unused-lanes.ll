; RUN: vernier-opt %s drop-unused-lanes | FileCheck %s

define void @kernel(ptr %context, ptr %parameters) "thread" {
  ret void
}

; CHECK: %far = {{.*}} <i32 2, i32 3, i32 poison, i32 poison>
; CHECK: %near = {{.*}} <i32 1, i32 poison, i32 poison, i32 poison>
; A divisor must not become poison in any lane, and what is stored is all used.
; CHECK: %divisor = {{.*}} <i32 3, i32 2, i32 1, i32 0>
; CHECK: %stored = {{.*}} <i32 1, i32 0, i32 3, i32 2>
define void @gang(ptr %context, ptr %parameters, ptr %frames, i32 %x, i32 %y, i32 %z) "gang" {
  %values = load <4 x i32>, ptr %frames
  %far = shufflevector <4 x i32> %values, <4 x i32> poison, <4 x i32> <i32 2, i32 3, i32 2, i32 3>
  %pairs = add <4 x i32> %values, %far
  %near = shufflevector <4 x i32> %pairs, <4 x i32> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 3>
  %sums = add <4 x i32> %pairs, %near
  %divisor = shufflevector <4 x i32> %values, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %ratios = udiv <4 x i32> %values, %divisor
  %stored = shufflevector <4 x i32> %values, <4 x i32> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
  store <4 x i32> %stored, ptr %frames
  %most = xor <4 x i32> %sums, %ratios
  %all = xor <4 x i32> %most, %stored
  %first = extractelement <4 x i32> %all, i64 0
  store i32 %first, ptr %parameters
  ret void
}
