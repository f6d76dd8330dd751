; RUN: vernier-opt %s mark-spare-threads 'llvm-for-target=function(instcombine)' | FileCheck %s

; CHECK-LABEL: define void @alone(
; CHECK-NEXT: ret void
define void @alone(ptr %context, ptr %parameters) "thread" {
  %unused = load i32, ptr %parameters
  ret void
}

; CHECK: Function Attrs: noinline optnone
; CHECK-NEXT: define void @spare(
; CHECK-NEXT: %unused = load
define void @spare(ptr %context, ptr %parameters) alwaysinline "thread" {
  %unused = load i32, ptr %parameters
  ret void
}

; CHECK-LABEL: define void @gang(
; CHECK-NEXT: ret void
define void @gang(ptr %context, ptr %parameters, ptr %frames, i32 %x, i32 %y, i32 %z) "gang" {
  %unused = load i32, ptr %parameters
  ret void
}
