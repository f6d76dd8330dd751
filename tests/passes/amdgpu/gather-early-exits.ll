; The series is too long to write out.
; RUN: split-file %s %t
; RUN: sh %t/series.sh 24 | vernier-opt --target=gfx1030 - gather-early-exits | FileCheck %s
; RUN: sh %t/series.sh 23 | vernier-opt --target=gfx1030 - gather-early-exits | FileCheck %s --check-prefix=SAME
; RUN: sh %t/series.sh 24 'store i32 1, ptr %%p' | vernier-opt --target=gfx1030 - gather-early-exits | FileCheck %s --check-prefix=SAME

; SAME: define
; SAME-NOT: gathered

; Nothing new goes round the loop.
; CHECK:      test1:
; CHECK-NEXT:   %x0 = phi i32
; CHECK-NOT:    phi
; CHECK:      exit8:
; CHECK-NEXT:   %result8 = add
; CHECK-NEXT:   br label %gathered
; CHECK:      gathered:
; CHECK-DAG:    [[FIRST:%.*]] = phi i32 [ %result1, %exit1 ], {{.*}} [ %result8, %exit8 ], [ poison,
; CHECK-DAG:    %left = phi i1 [ true, %exit1 ], {{.*}} [ false,
; CHECK:        br i1 %left, label %[[SECOND:gathered[0-9]+]], label %test9
; CHECK:      [[SECOND]]:
; CHECK:        [[BOTH:%.*]] = phi i32 [ %result9, %exit9 ], {{.*}} [ [[FIRST]], %gathered ], [ poison,
; CHECK:        br i1 %left{{[0-9]+}}, label %end, label %test17
; CHECK:      end:
; CHECK-NOT:    %exit16
; CHECK:        [ [[BOTH]], %[[SECOND]] ]

;--- series.sh
echo 'define i32 @search(i32 %start, ptr %p) { entry: br label %test1'
results=
for i in $(seq "$1"); do
  echo "test$i:"
  [ "$i" != 1 ] || echo "%x0 = phi i32 [ %start, %entry ], [ %x$1, %test$(($1 + 1)) ]"
  echo "%x$i = mul i32 %x$((i - 1)), 3  %found$i = icmp eq i32 %x$i, $i"
  echo "br i1 %found$i, label %exit$i, label %test$((i + 1))"
  echo "exit$i: %result$i = add i32 %x$i, $i  ${2-}  br label %end"
  results="$results, [ %result$i, %exit$i ]"
done
echo "test$(($1 + 1)): br label %test1"
echo "end: %result = phi i32 ${results#,}  ret i32 %result }"
