; RUN: vernier-opt %s keep-source-lines strip-debug-info | FileCheck %s

; A load that has lost its line takes that of its user. Arithmetic needs none.
; CHECK: load i32, ptr %p, align 4, !vernier.line [[SIX:![0-9]+]]
; CHECK: add i32 %x, 1{{$}}
; CHECK: store i32 %y, ptr %p, align 4, !vernier.line [[SEVEN:![0-9]+]]
; CHECK: [[SIX]] = !{!"user.cu", i32 6}
; CHECK: [[SEVEN]] = !{!"user.cu", i32 7}
define void @f(ptr %p) !dbg !3 {
  %x = load i32, ptr %p
  %y = add i32 %x, 1, !dbg !DILocation(line: 6, scope: !3)
  store i32 %y, ptr %p, !dbg !DILocation(line: 7, scope: !3)
  ret void
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "user.cu", directory: "")
!3 = distinct !DISubprogram(name: "f", file: !2, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !1)
