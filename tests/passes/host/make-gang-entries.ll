; RUN: vernier-opt %s build-vector-paths make-gang-entries | FileCheck %s

declare i32 @__vernier_thread_index(i32)
declare void @__vernier_barrier()

; The barrier has rank 1. Its lanes need a pointer that they all share, and a word each.
; CHECK: [[SLOTS:@stop[.0-9]*]] = private constant [{{[0-9]+}} x i32] [{{.*}}i32 8, i32 0, {{.*}}i32 64, i32 32]
; CHECK: [[STOP:@stop[.0-9]*]] = private constant { i32, i16, i8, i32, ptr } { i32 1, i16 0, i8 3, i32 {{[0-9]+}}, ptr [[SLOTS]] }
; CHECK-LABEL: define internal void @odd_threads_meet{{.*}}.gang(
; CHECK-NOT: alloca <
; CHECK: store ptr [[STOP]]
; CHECK: ; odd_threads_meet: general path, because of a barrier in divergent code
define void @odd_threads_meet(ptr %context, ptr %parameters) "thread" {
  %p = load ptr, ptr %parameters
  %index = call i32 @__vernier_thread_index(i32 0)
  %wide = zext i32 %index to i64
  %own = getelementptr i32, ptr %p, i64 %wide
  %value = load i32, ptr %own
  %odd = trunc i32 %value to i1
  br i1 %odd, label %meet, label %done
meet:
  call void @__vernier_barrier()
  br label %done
done:
  %next = add i32 %value, 1
  store i32 %next, ptr %own
  ret void
}
