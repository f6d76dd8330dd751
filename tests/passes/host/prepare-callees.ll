; RUN: vernier-opt %s prepare-callees | FileCheck %s

declare i32 @__vernier_thread_index(i32) memory(none)
declare void @__vernier_barrier()

@targets = global [2 x ptr] [ptr @one, ptr @two]

; CHECK: define i64 @one(){{.*}} prefix [4 x i32] [i32 0, i32 0, i32 0, i32 [[#ONE:]]]
define i64 @one() {
  ret i64 1
}

; CHECK: define i64 @two(){{.*}} prefix [4 x i32] [i32 0, i32 0, i32 0, i32 [[#ONE+1]]]
define i64 @two() {
  ret i64 2
}

define void @add_row(ptr %total) {
  %row = call i32 @__vernier_thread_index(i32 1)
  %old = load i32, ptr %total
  %new = add i32 %old, %row
  store i32 %new, ptr %total
  ret void
}

define void @copy(ptr %to, ptr %from) {
  store i32 0, ptr %to
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  ret void
}

; A call of this, of unknown depth, also keeps the other calls of a thread from being inlined.
define i32 @count(i32 %n) {
  %last = icmp eq i32 %n, 0
  br i1 %last, label %end, label %again
again:
  %less = add i32 %n, -1
  %inner = call i32 @count(i32 %less)
  %result = sub i32 %n, %inner
  ret i32 %result
end:
  ret i32 0
}

define void @meet() {
  call void @__vernier_barrier()
  ret void
}

; The index is passed, and the variable goes in and out as a value.
; CHECK-LABEL: define void @by_reference(
; CHECK: [[ROW:%.*]] = call i32 @__vernier_thread_index(i32 1)
; CHECK: call { i32 } @add_row.lane(ptr %context, i32 {{%.*}}, i32 [[ROW]], i32 7)
; CHECK: call void @meet()
define void @by_reference(ptr %context, ptr %parameters) "thread" {
  %total = alloca i32
  store i32 7, ptr %total
  call void @add_row(ptr %total)
  %any = load i32, ptr %parameters
  %deep = call i32 @count(i32 %any)
  call void @meet()
  ret void
}

; CHECK-LABEL: define void @aliased(
; CHECK: call void @copy.lane(ptr %context, i32 {{%.*}}, ptr {{.*}}%both, ptr {{.*}}%both)
define void @aliased(ptr %context, ptr %parameters) "thread" {
  %both = alloca i32
  call void @copy(ptr %both, ptr %both)
  %any = load i32, ptr %parameters
  %deep = call i32 @count(i32 %any)
  ret void
}

; CHECK-LABEL: define void @indirect(
; CHECK: call i64 @[[DISPATCHER:dispatch.*]](ptr %context, i32 {{%.*}}, ptr %pointer)
define void @indirect(ptr %context, ptr %parameters) "thread" {
  %pointer = load ptr, ptr %parameters
  %result = call i64 %pointer()
  %any = load i32, ptr %parameters
  %deep = call i32 @count(i32 %any)
  ret void
}

; CHECK-LABEL: define void @shallow(
; CHECK-NOT: call {{.*}}@{{count|vernier}}
; CHECK: ret void
define void @shallow(ptr %context, ptr %parameters) "thread" {
  %index = call i32 @__vernier_thread_index(i32 0)
  %depth = and i32 %index, 3
  %result = call i32 @count(i32 %depth)
  store i32 %result, ptr %parameters
  ret void
}

; CHECK: define internal {{.*}}i64 @[[DISPATCHER]](
; CHECK: switch i32
; CHECK: call void @vernier.fail.if(i1 true, i32 2)
