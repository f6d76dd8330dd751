; RUN: vernier-opt %s canonicalize-control-flow take-turns-in-grid-loops | FileCheck %s

declare i32 @__vernier_thread_index(i32)
declare i32 @__vernier_grid_size(i32)

; CHECK-LABEL: @over_the_grid(
; CHECK: [[NEXT:%[0-9]+]] = add i32 %round, 1
; CHECK: and i32 [[NEXT]], 3
; CHECK: call void @{{.*}}pause
define void @over_the_grid(ptr %context, ptr %parameters) "thread" {
start:
  %p = load ptr, ptr %parameters
  %first = call i32 @__vernier_thread_index(i32 0)
  %blocks = call i32 @__vernier_grid_size(i32 0)
  %step = shl i32 %blocks, 8
  br label %loop
loop:
  %i = phi i32 [ %first, %start ], [ %next, %loop ]
  %own = getelementptr i32, ptr %p, i32 %i
  store i32 0, ptr %own
  %next = add i32 %i, %step
  %again = icmp ult i32 %next, 100000
  br i1 %again, label %loop, label %end
end:
  ret void
}

; What one block goes through stays in the cache until its last gang has come by.
; CHECK-LABEL: @over_the_block(
; CHECK-NOT: call void
; CHECK: ret void
define void @over_the_block(ptr %context, ptr %parameters) "thread" {
start:
  %p = load ptr, ptr %parameters
  %first = call i32 @__vernier_thread_index(i32 0)
  br label %loop
loop:
  %i = phi i32 [ %first, %start ], [ %next, %loop ]
  %own = getelementptr i32, ptr %p, i32 %i
  store i32 0, ptr %own
  %next = add i32 %i, 256
  %again = icmp ult i32 %next, 4096
  br i1 %again, label %loop, label %end
end:
  ret void
}
