; RUN: vernier-opt %s replace-nvvm-intrinsics | FileCheck %s

declare {i32, i1} @llvm.nvvm.shfl.sync.i32(i32, i32, i32, i32, i32)
declare {i32, i1} @llvm.nvvm.vote.sync(i32, i32, i1)
declare void @llvm.nvvm.membar(i32)

; CHECK: call { i32, i1 } @llvm.nvvm.shfl.sync.down.i32p(i32 -1, i32 %value, i32 4, i32 31)
; CHECK: [[BALLOT:%.*]] = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 true)
; CHECK: insertvalue { i32, i1 } zeroinitializer, i32 [[BALLOT]], 0
; CHECK: switch i32 %mode
; CHECK: call void @llvm.nvvm.membar.gl()
; CHECK: call void @llvm.nvvm.membar.cta()
; CHECK: call void @llvm.nvvm.membar.sys()
define void @f(i32 %value, i32 %mode) {
  call {i32, i1} @llvm.nvvm.shfl.sync.i32(i32 -1, i32 2, i32 %value, i32 4, i32 31)
  call {i32, i1} @llvm.nvvm.vote.sync(i32 -1, i32 3, i1 true)
  call void @llvm.nvvm.membar(i32 %mode)
  ret void
}
