; RUN: vernier-opt %s join-blocks | FileCheck %s

declare i32 @__vernier_thread_index(i32) memory(none)
declare i32 @__vernier_block_index(i32) memory(none)
declare i32 @__vernier_block_size(i32) memory(none)
declare void @__vernier_barrier()

; Neighbours in y are neighbours in memory. The sum without the block's start may now be large.
; CHECK-LABEL: @rows_along_x(
; CHECK: %tx = call i32 @__vernier_thread_index(i32 1)
; CHECK: %ty = call i32 @__vernier_thread_index(i32 0)
; CHECK: %by = call i32 @__vernier_block_index(i32 0)
; CHECK: %height = call i32 @__vernier_block_size(i32 0)
; CHECK: %partial = add i32 %ty, 1
define void @rows_along_x(ptr %context, ptr %parameters, i32 %columns, ptr %p) {
  %tx = call i32 @__vernier_thread_index(i32 0)
  %ty = call i32 @__vernier_thread_index(i32 1)
  %by = call i32 @__vernier_block_index(i32 1)
  %height = call i32 @__vernier_block_size(i32 1)
  %start = mul i32 %by, %height
  %partial = add nuw nsw i32 %ty, 1
  %column = add i32 %partial, %start
  %row = mul i32 %tx, %columns
  %index = add i32 %row, %column
  %wide = sext i32 %index to i64
  %own = getelementptr i32, ptr %p, i64 %wide
  store i32 0, ptr %own
  ret void
}

; CHECK-LABEL: @stores_its_place_in_the_block(
; CHECK: %tx = call i32 @__vernier_thread_index(i32 0)
; CHECK: %partial = add nuw nsw i32 %ty, 1
define void @stores_its_place_in_the_block(ptr %context, ptr %parameters, i32 %columns, ptr %p) {
  %tx = call i32 @__vernier_thread_index(i32 0)
  %ty = call i32 @__vernier_thread_index(i32 1)
  %by = call i32 @__vernier_block_index(i32 1)
  %height = call i32 @__vernier_block_size(i32 1)
  %start = mul i32 %by, %height
  %partial = add nuw nsw i32 %ty, 1
  %column = add i32 %partial, %start
  %row = mul i32 %tx, %columns
  %index = add i32 %row, %column
  %wide = sext i32 %index to i64
  %own = getelementptr i32, ptr %p, i64 %wide
  store i32 %partial, ptr %own
  ret void
}

; CHECK-LABEL: @meets_its_block(
; CHECK: %partial = add nuw nsw i32 %tx, 1
define void @meets_its_block(ptr %context, ptr %parameters, ptr %p) {
  %tx = call i32 @__vernier_thread_index(i32 0)
  %bx = call i32 @__vernier_block_index(i32 0)
  %width = call i32 @__vernier_block_size(i32 0)
  %start = mul i32 %bx, %width
  %partial = add nuw nsw i32 %tx, 1
  %index = add i32 %partial, %start
  call void @__vernier_barrier()
  store i32 %index, ptr %p
  ret void
}

; The constant stands for the block's size.
; CHECK-LABEL: @knows_its_width(
; CHECK: %partial = add i32 %tx, 1
define void @knows_its_width(ptr %context, ptr %parameters, ptr %p) {
  %tx = call i32 @__vernier_thread_index(i32 0)
  %bx = call i32 @__vernier_block_index(i32 0)
  %start = shl i32 %bx, 3
  %partial = add nuw nsw i32 %tx, 1
  %index = add i32 %partial, %start
  store i32 %index, ptr %p
  ret void
}
