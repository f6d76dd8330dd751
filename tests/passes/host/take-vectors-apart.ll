; RUN: vernier-opt %s take-vectors-apart | FileCheck %s --implicit-check-not='x i16>' --implicit-check-not='x float>'

; CHECK-LABEL: @reinterprets(
; CHECK: lshr i32 %word, 16
; CHECK-COUNT-2: mul i16
; CHECK: shl i32 {{.*}}, 16
define i32 @reinterprets(i32 %word) {
  %halves = bitcast i32 %word to <2 x i16>
  %squares = mul <2 x i16> %halves, %halves
  %result = bitcast <2 x i16> %squares to i32
  ret i32 %result
}

; CHECK-LABEL: @adds(
; CHECK-COUNT-2: fadd float
define float @adds(ptr %one) {
  %vector = load <2 x float>, ptr %one
  %sums = fadd <2 x float> %vector, %vector
  store <2 x float> %sums, ptr %one
  ret float 0.0
}
