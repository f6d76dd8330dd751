; RUN: vernier-opt %s simplify-for-ptx | FileCheck %s

; CHECK-NOT: @twice
; CHECK: shl i32 %x, 1
define i32 @f(i32 %x) {
  %result = call i32 @twice(i32 %x)
  ret i32 %result
}

define internal i32 @twice(i32 %x) {
  %sum = add i32 %x, %x
  ret i32 %sum
}
