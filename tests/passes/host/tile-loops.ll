; RUN: vernier-opt %s canonicalize-control-flow tile-loops | FileCheck %s

declare i32 @__vernier_thread_index(i32) willreturn memory(none)

; Four rounds load the sum once and store it once, unless some lane's sum is in its row.
; CHECK-LABEL: @sums_its_row(
; CHECK: call i1 @vernier.any_lane(
; CHECK: {{^}}tile:
; CHECK: load float, ptr %own
; CHECK-NOT: ptr %own
; CHECK-COUNT-4: fadd
; CHECK: store float %{{.*}}, ptr %own
; CHECK-NOT: store
; CHECK: {{^}}tiles.done:
define void @sums_its_row(ptr %context, ptr %parameters, ptr %in, ptr %out, i64 %size) {
start:
  %tx = call i32 @__vernier_thread_index(i32 0)
  %thread = zext i32 %tx to i64
  %own = getelementptr float, ptr %out, i64 %thread
  %first = mul i64 %thread, %size
  %row = getelementptr float, ptr %in, i64 %first
  br label %round
round:
  %column = phi i64 [ 0, %start ], [ %next, %round ]
  %old = load float, ptr %own
  %place = getelementptr float, ptr %row, i64 %column
  %element = load float, ptr %place
  %sum = fadd float %old, %element
  store float %sum, ptr %own
  %next = add nuw nsw i64 %column, 1
  %again = icmp slt i64 %next, %size
  br i1 %again, label %round, label %end
end:
  ret void
}

; Its lanes are neighbours in memory already.
; CHECK-LABEL: @fills_its_column(
; CHECK-NOT: tile
define void @fills_its_column(ptr %context, ptr %parameters, ptr %out, i64 %size) {
start:
  %tx = call i32 @__vernier_thread_index(i32 0)
  %thread = zext i32 %tx to i64
  %column = getelementptr float, ptr %out, i64 %thread
  br label %round
round:
  %row = phi i64 [ 0, %start ], [ %next, %round ]
  %first = mul i64 %row, %size
  %place = getelementptr float, ptr %column, i64 %first
  store float 0.0, ptr %place
  %next = add nuw nsw i64 %row, 1
  %again = icmp slt i64 %next, %size
  br i1 %again, label %round, label %end
end:
  ret void
}
