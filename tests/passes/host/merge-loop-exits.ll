; RUN: vernier-opt %s merge-loop-exits | FileCheck %s

; Two values leave the loop by different exits, and share one phi.
; CHECK-COUNT-17: br i1 %c{{[0-9]+}}, label %exits,
; CHECK: exits:
; CHECK-NEXT: [[WAY:%.*]] = phi i32 [ 0, %test0 ], [ 1, %test1 ],
; CHECK-NEXT: [[VALUE:%.*]] = phi i32 [ %v, %test0 ], [ %w, %test1 ], [ 0, %test2 ],
; CHECK-NEXT: switch i32 [[WAY]], label %exit0
; CHECK-COUNT-2: ret i32 [[VALUE]]
define i32 @search(ptr %p) {
entry:
  br label %test0
test0:
  %v = load volatile i32, ptr %p
  %w = load volatile i32, ptr %p
  %c0 = icmp eq i32 %v, 0
  br i1 %c0, label %exit0, label %test1
test1:
  %c1 = icmp eq i32 %v, 1
  br i1 %c1, label %exit1, label %test2
test2:
  %c2 = icmp eq i32 %v, 2
  br i1 %c2, label %exit2, label %test3
test3:
  %c3 = icmp eq i32 %v, 3
  br i1 %c3, label %exit3, label %test4
test4:
  %c4 = icmp eq i32 %v, 4
  br i1 %c4, label %exit4, label %test5
test5:
  %c5 = icmp eq i32 %v, 5
  br i1 %c5, label %exit5, label %test6
test6:
  %c6 = icmp eq i32 %v, 6
  br i1 %c6, label %exit6, label %test7
test7:
  %c7 = icmp eq i32 %v, 7
  br i1 %c7, label %exit7, label %test8
test8:
  %c8 = icmp eq i32 %v, 8
  br i1 %c8, label %exit8, label %test9
test9:
  %c9 = icmp eq i32 %v, 9
  br i1 %c9, label %exit9, label %test10
test10:
  %c10 = icmp eq i32 %v, 10
  br i1 %c10, label %exit10, label %test11
test11:
  %c11 = icmp eq i32 %v, 11
  br i1 %c11, label %exit11, label %test12
test12:
  %c12 = icmp eq i32 %v, 12
  br i1 %c12, label %exit12, label %test13
test13:
  %c13 = icmp eq i32 %v, 13
  br i1 %c13, label %exit13, label %test14
test14:
  %c14 = icmp eq i32 %v, 14
  br i1 %c14, label %exit14, label %test15
test15:
  %c15 = icmp eq i32 %v, 15
  br i1 %c15, label %exit15, label %test16
test16:
  %c16 = icmp eq i32 %v, 16
  br i1 %c16, label %exit16, label %test0
exit0:
  ret i32 %v
exit1:
  ret i32 %w
exit2:
  ret i32 2
exit3:
  ret i32 3
exit4:
  ret i32 4
exit5:
  ret i32 5
exit6:
  ret i32 6
exit7:
  ret i32 7
exit8:
  ret i32 8
exit9:
  ret i32 9
exit10:
  ret i32 10
exit11:
  ret i32 11
exit12:
  ret i32 12
exit13:
  ret i32 13
exit14:
  ret i32 14
exit15:
  ret i32 15
exit16:
  ret i32 16
}
