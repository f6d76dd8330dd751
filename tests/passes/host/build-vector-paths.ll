; RUN: vernier-opt %s build-vector-paths | FileCheck %s --implicit-check-not=masked.gather

declare i32 @__vernier_thread_index(i32)

; The thread stays as it is, beside its gangs.
; CHECK-LABEL: define void @plain(
; CHECK: store i32 %index, ptr %own
define void @plain(ptr %context, ptr %parameters) "thread" {
  %p = load ptr, ptr %parameters
  %index = call i32 @__vernier_thread_index(i32 0)
  %own = getelementptr i32, ptr %p, i32 %index
  store i32 %index, ptr %own
  ret void
}

; Neither struct stays in memory, where each lane would have to fetch its own.
define void @one_struct_or_another(ptr %context, ptr %parameters) "thread" {
  %first = alloca { i32, i32 }
  %second = alloca { i32, i32 }
  %p = load ptr, ptr %parameters
  %index = call i32 @__vernier_thread_index(i32 0)
  store i32 %index, ptr %first
  store i32 7, ptr %second
  %odd = trunc i32 %index to i1
  %chosen = select i1 %odd, ptr %first, ptr %second
  %own = getelementptr i64, ptr %p, i32 %index
  call void @llvm.memcpy.p0.p0.i64(ptr %own, ptr align 4 %chosen, i64 8, i1 false)
  ret void
}

define i32 @halve(i32 %n, i32 %bound) {
  %small = icmp slt i32 %n, %bound
  br i1 %small, label %end, label %again
again:
  %half = ashr i32 %n, 1
  %inner = call i32 @halve(i32 %half, i32 %bound)
  %result = sub i32 %n, %inner
  ret i32 %result
end:
  ret i32 0
}

define void @recursive(ptr %context, ptr %parameters) "thread" {
  %bound = load i32, ptr %parameters
  %index = call i32 @__vernier_thread_index(i32 0)
  %unused = call i32 @halve(i32 %index, i32 %bound)
  ret void
}

define void @indirect(ptr %context, ptr %parameters) "thread" {
  %pointer = load ptr, ptr %parameters
  call void %pointer()
  ret void
}

; CHECK: store{{.*}}<16 x i32>
; The bound is the same in all lanes, and stays scalar.
; CHECK: define internal <16 x i32> @halve.lane.avx2{{.*}}(ptr {{.*}}, i32 %1, <16 x i32> %2, i32 %3, i16 %4)
; CHECK: ; indirect: general path, because of a call through a pointer, to unknown code
; CHECK: ; plain: vector path, 16 lanes
; CHECK: ; recursive: vector path, 16 lanes
