; RUN: vernier-opt %s host | FileCheck %s

declare i32 @__vernier_thread_index(i32)

; The lanes hold rounds of one thread, and not threads.
; CHECK: store <8 x i32>
; CHECK: ; fills_its_row: vector path, 1 lane
define ptx_kernel void @fills_its_row(ptr %out, i32 %size) {
start:
  %thread = call i32 @__vernier_thread_index(i32 0)
  %first = mul nsw i32 %thread, %size
  br label %round
round:
  %column = phi i32 [ 0, %start ], [ %next, %round ]
  %index = add nsw i32 %first, %column
  %place = getelementptr inbounds i32, ptr %out, i32 %index
  store i32 %column, ptr %place
  %next = add nuw nsw i32 %column, 1
  %again = icmp slt i32 %next, %size
  br i1 %again, label %round, label %end
end:
  ret void
}
