; RUN: vernier-opt %s copy-for-common-case | FileCheck %s
; RUN: vernier-opt %s copy-for-common-case build-vector-paths | FileCheck %s --check-prefix=VECTOR

declare i32 @__vernier_thread_index(i32) willreturn memory(none)

; The first lane's index decides for the gang, and the stride is that of a float.
; CHECK-LABEL: @wraps_negative_index(
; CHECK: and i32 %{{.*}}, -16
; CHECK: and i32 %{{.*}}, -64
; CHECK: icmp eq i64 %{{[0-9]+}}, 4
; CHECK: call i1 @vernier.common_case(
; CHECK: [[NEGATIVE:%[0-9]+]] = icmp slt i64 %{{[0-9]+}}, 0
; CHECK: br i1 %{{.*}}, label %start.common, label %start
; CHECK: %offset = mul i64 %stride, %index
; CHECK: start.common:
; CHECK: select i1 [[NEGATIVE]], i64 %size.common, i64 0
; CHECK: %offset.common = mul i64 %index.common, 4
; VECTOR: store <16 x float> zeroinitializer
define void @wraps_negative_index(ptr %context, ptr dereferenceable(24) %parameters) "thread" {
  %p = load ptr, ptr %parameters
  %size.place = getelementptr inbounds i8, ptr %parameters, i64 8
  %size = load i64, ptr %size.place
  %stride.place = getelementptr inbounds i8, ptr %parameters, i64 16
  %stride = load i64, ptr %stride.place
  %tx = call i32 @__vernier_thread_index(i32 0)
  %wide = zext i32 %tx to i64
  %before = add i64 %wide, -1
  %negative = icmp slt i64 %before, 0
  %turn = select i1 %negative, i64 %size, i64 0
  %index = add i64 %before, %turn
  %offset = mul i64 %stride, %index
  %own = getelementptr i8, ptr %p, i64 %offset
  store float 0.0, ptr %own
  ret void
}

; A pitch is no element's size, and a bound in memory may change.
; CHECK-LABEL: @pitched(
; CHECK: start.common:
; CHECK: %row.common = mul i64 %wide.common, %pitch.common
; CHECK: store i1 %inside.common
define void @pitched(ptr %context, ptr dereferenceable(16) %parameters) "thread" {
  %p = load ptr, ptr %parameters
  %pitch.place = getelementptr inbounds i8, ptr %parameters, i64 8
  %pitch = load i64, ptr %pitch.place
  %tx = call i32 @__vernier_thread_index(i32 0)
  %wide = zext i32 %tx to i64
  %row = mul i64 %wide, %pitch
  %start.of.row = getelementptr i8, ptr %p, i64 %row
  %own = getelementptr i32, ptr %start.of.row, i64 %wide
  %bound = load i32, ptr %p
  %inside = icmp slt i32 %tx, %bound
  store i32 0, ptr %own
  store i1 %inside, ptr %p
  ret void
}

; Away from the bound and from the end of a period, both indices move with the lanes.
; CHECK-LABEL: @clamps_and_wraps(
; CHECK: start.common:
; CHECK-NEXT: call i32 @__vernier_thread_index
; CHECK-NOT: {{smin|srem}}
; CHECK: ret void
define void @clamps_and_wraps(ptr %context, ptr dereferenceable(16) %parameters) "thread" {
  %tx = call i32 @__vernier_thread_index(i32 0)
  %p = load ptr, ptr %parameters
  %size.place = getelementptr inbounds i8, ptr %parameters, i64 8
  %size = load i32, ptr %size.place
  %clamped = call i32 @llvm.smin.i32(i32 %tx, i32 %size)
  %wrapped = srem i32 %tx, %size
  %own = getelementptr i32, ptr %p, i32 %wrapped
  store i32 %clamped, ptr %own
  ret void
}
