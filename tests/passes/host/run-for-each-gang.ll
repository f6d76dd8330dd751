; RUN: vernier-opt %s run-for-each-gang | FileCheck %s --implicit-check-not='call void @__vernier_barrier'

declare void @__vernier_barrier()
declare void @before(i32)
declare void @after(i32)

define void @kernel(ptr %context, ptr %parameters) "thread" {
  ret void
}

; All gangs run the first phase before any runs the second.
; CHECK: define internal void @gang(ptr %0, ptr %1, ptr noalias %2) #[[AVX2:[0-9]+]]
; CHECK: call void @before(i32 [[FIRST:%[0-9]+]])
; CHECK: add nuw nsw i32 [[FIRST]], 32
; CHECK: call void @after(i32 [[SECOND:%[0-9]+]])
; CHECK: add nuw nsw i32 [[SECOND]], 32
; CHECK: attributes #[[AVX2]] = {{.*}}"target-cpu"="x86-64-v3"
define void @gang(ptr %context, ptr %parameters, ptr %frames, i32 %x, i32 %y, i32 %z) "gang" {
  call void @before(i32 %x)
  call void @__vernier_barrier()
  call void @after(i32 %x)
  ret void
}

; RUN: vernier-opt %s run-for-each-gang | FileCheck %s --check-prefix=RUNS --implicit-check-not='call i1 @vernier'

declare i1 @vernier.common_case(i1, i1) memory(none)
declare void @common(i32)
declare void @usual(i32)

; The common case has a loop of its own over a run, and is there again for single gangs.
; RUNS-LABEL: define internal void @two_cases(
; RUNS: icmp ult i32 %{{.*}}, 936
; RUNS-DAG: call void @common(
; RUNS-DAG: call void @common(
; RUNS-DAG: call void @usual(
define void @two_cases(ptr %context, ptr %parameters, ptr %frames, i32 %x, i32 %y, i32 %z) "gang" {
  %gang = icmp ult i32 %x, 968
  %run = icmp ult i32 %x, 936
  %passes = call i1 @vernier.common_case(i1 %gang, i1 %run)
  br i1 %passes, label %first, label %second
first:
  call void @common(i32 %x)
  ret void
second:
  call void @usual(i32 %x)
  ret void
}
