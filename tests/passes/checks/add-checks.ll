; RUN: vernier-opt %s add-checks | FileCheck %s

@tile = addrspace(3) global [64 x i32] undef

; Two neighbours share a check, an index that cannot leave its array has none, and one that can is compared with the room.
; CHECK-LABEL: define void @f
; CHECK: @vernier.check(ptr @check.site, i32 {{%.*}}, ptr %p, i32 1,
; CHECK-NEXT: %a = load
; CHECK-NOT: @vernier.check
; CHECK: store i32 %a
; CHECK: @vernier.check(ptr @check.site.1, i32 {{%.*}}, i{{32|64}} {{%.*}}, i32 2,
; CHECK-NEXT: store i32 %b
define void @f(ptr %p, i32 %index) {
  %a = load i32, ptr %p
  %next = getelementptr i32, ptr %p, i64 1
  %b = load i32, ptr %next
  %low = and i32 %index, 63
  %inside = getelementptr i32, ptr addrspace(3) @tile, i32 %low
  store i32 %a, ptr addrspace(3) %inside
  %anywhere = getelementptr i32, ptr addrspace(3) @tile, i32 %index
  store i32 %b, ptr addrspace(3) %anywhere
  ret void
}

!vernier.checks = !{!0}
!0 = !{!"memcheck"}
