; RUN: vernier-opt %s merge-twin-exits | FileCheck %s

; Only some of the sums promise not to wrap, and the last exit does something else.
; CHECK: br i1 %c15, label %exit0,
; CHECK: br i1 %c16, label %exit16,
; CHECK: exit0:
; CHECK-NEXT: [[NUMBER:%.*]] = phi i32 [ 0, %test0 ], [ 1, %test1 ], {{.*}} [ 15, %test15 ]
; CHECK-NEXT: %r0 = add i32 %v, [[NUMBER]]
; CHECK: phi i32 [ %r0, %exit0 ], [ %r16, %exit16 ]
define i32 @search(ptr %p) {
entry:
  br label %test0
test0:
  %v = load volatile i32, ptr %p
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
  %r0 = add nsw i32 %v, 0
  br label %done
exit1:
  %r1 = add nsw i32 %v, 1
  br label %done
exit2:
  %r2 = add nsw i32 %v, 2
  br label %done
exit3:
  %r3 = add nsw i32 %v, 3
  br label %done
exit4:
  %r4 = add nsw i32 %v, 4
  br label %done
exit5:
  %r5 = add nsw i32 %v, 5
  br label %done
exit6:
  %r6 = add nsw i32 %v, 6
  br label %done
exit7:
  %r7 = add nsw i32 %v, 7
  br label %done
exit8:
  %r8 = add nsw i32 %v, 8
  br label %done
exit9:
  %r9 = add i32 %v, 9
  br label %done
exit10:
  %r10 = add nsw i32 %v, 10
  br label %done
exit11:
  %r11 = add nsw i32 %v, 11
  br label %done
exit12:
  %r12 = add nsw i32 %v, 12
  br label %done
exit13:
  %r13 = add nsw i32 %v, 13
  br label %done
exit14:
  %r14 = add nsw i32 %v, 14
  br label %done
exit15:
  %r15 = add nsw i32 %v, 15
  br label %done
exit16:
  %r16 = mul i32 %v, 16
  br label %done
done:
  %r = phi i32 [ %r0, %exit0 ], [ %r1, %exit1 ], [ %r2, %exit2 ], [ %r3, %exit3 ], [ %r4, %exit4 ],
    [ %r5, %exit5 ], [ %r6, %exit6 ], [ %r7, %exit7 ], [ %r8, %exit8 ], [ %r9, %exit9 ],
    [ %r10, %exit10 ], [ %r11, %exit11 ], [ %r12, %exit12 ], [ %r13, %exit13 ], [ %r14, %exit14 ],
    [ %r15, %exit15 ], [ %r16, %exit16 ]
  ret i32 %r
}
