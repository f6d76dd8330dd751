// The toolkit's nvvm folder, as other compilers use it.

#include "tests/tools/shell.h"

namespace vernier::tests {
namespace {

using NvvmFolder = ShellTest;

TEST_F(NvvmFolder, LibdeviceDefinesAllThatClangDeclares) {
  // The SIMD functions left libdevice in CUDA 9.2.
  EXPECT_EQ(
      output(
          R"sh(grep -oP '__nv_[^v]\w+' "$("$LLVM/clang" -print-resource-dir)/include/__clang_cuda_libdevice_declares.h" | sort -u >declared
    "$LLVM/llvm-nm" --defined-only -j "$TOOLKIT/nvvm/libdevice/libdevice.10.bc" | sort >defined
    grep -cx __nv_erfcinvf declared
    comm -23 declared defined)sh"),
      "1\n");
}

TEST_F(NvvmFolder, PtxThatClangLinkedWithLibdeviceRuns) {
  write("k.cu", R"(#define DEVICE extern "C" __attribute__((device))
    DEVICE double __nv_exp(double);
    DEVICE float __nv_hypotf(float, float);
    DEVICE int __nv_double2int_ru(double);
    extern "C" __attribute__((global)) void k(int* n) { *n = __nv_double2int_ru(__nv_exp(__nv_hypotf(*n, 4))); })");
  write("main.c", R"(#include <cuda.h>
    #include <nvvm.h>
    #include <stdio.h>
    int main(void) { CUcontext context; CUmodule module; CUfunction k; CUdeviceptr out; int n = 3, major; void* argument = &out;
      cuInit(0); cuCtxCreate(&context, 0, 0); cuModuleLoad(&module, "k.ptx"); cuModuleGetFunction(&k, module, "k");
      cuMemAlloc(&out, 4); cuMemcpyHtoD(out, &n, 4); cuLaunchKernel(k, 1, 1, 1, 1, 1, 1, 0, 0, &argument, 0); cuMemcpyDtoH(&n, out, 4);
      nvvmVersion(&major, 0); printf("%d %d", n, major); return 0; })");
  EXPECT_EQ(output(R"(echo '#include <nvvm.h>' | gcc -std=c89 -I"$TOOLKIT/nvvm/include" -fsyntax-only -x c -
    gcc main.c -I"$TOOLKIT/include" -L"$TOOLKIT/lib64" -L"$TOOLKIT/nvvm/lib64" -lcuda -lnvvm -Wl,-rpath,"$TOOLKIT/nvvm/lib64"
    for level in 0 2; do
      "$LLVM/clang++" --cuda-path="$TOOLKIT" --cuda-device-only --cuda-gpu-arch=sm_86 -nocudainc -O$level -S k.cu -o k.ptx
      SCALE_CACHE_DIR=cache scaleenv --device=host ./a.out; echo
    done)"),
            "149 2\n149 2\n");
}

}  // namespace
}  // namespace vernier::tests
