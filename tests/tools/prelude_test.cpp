// The precompiled headers with which NVRTC and nvcc start.

#include "tests/tools/shell.h"

namespace vernier::tests {
namespace {

/// Works on a copy of the toolkit in another place, whose files have other times.
class Prelude : public ShellTest {
 protected:
  void SetUp() override {
    output(
        R"(mkdir -p moved/{bin,lib64,include}; cp $TOOLKIT/bin/nvcc moved/bin; cp -r $TOOLKIT/lib64/vernier moved/lib64
              cp -r $TOOLKIT/include/{*.h,nv,vernier} moved/include)");
    write("k.cu", "extern \"C\" __global__ void k(float* p) { p[0] = sinf(p[1]); p[2] = CUDART_VERSION; }");
  }

  /// Leaves k.ptx, and says for each start of clang whether it was given a precompiled header.
  std::string startsOfClang(const std::string& options) const {
    return startsFor("--nvrtc -std=c++17 -ptx " + options);
  }

  std::string startsFor(const std::string& options) const {
    return output("strace -f -qq -s 20 -v -e trace=execve -e signal=none -o trace moved/bin/nvcc k.cu " + options +
                  R"(; awk '/cuda-(device|host)-only/ { print /include-pch/ ? "precompiled" : "text" }' trace)");
  }
};

TEST_F(Prelude, ServesAMovedToolkitAndChangesNoResult) {
  EXPECT_EQ(startsOfClang("-ftz=true -I."), "precompiled\n");
  const std::string ptx = output("cat k.ptx; rm -r moved/lib64/vernier/preludes");
  EXPECT_EQ(startsOfClang("-ftz=true -I."), "text\n");
  EXPECT_EQ(output("cat k.ptx"), ptx);
}

TEST_F(Prelude, TheHelperStartsNoClangAndWritesTheSame) {
  EXPECT_EQ(output(R"(strace -f -qq -e trace=execve -e signal=none -o trace \
                        "$TOOLKIT/libexec/vernier-jit" --nvrtc -std=c++17 -ptx k.cu -o linked.ptx; wc -l <trace)"),
            "1\n");
  output("nvcc --nvrtc -std=c++17 -ptx k.cu; cmp k.ptx linked.ptx");
}

TEST_F(Prelude, IsNotUsedWithAnotherMacro) { EXPECT_EQ(startsOfClang("-D__VERNIER_NO_MOVE_FORWARD__"), "text\n"); }

TEST_F(Prelude, IsNotUsedOnceAHeaderHasChanged) {
  // The size stays the same.
  output("sed -i 's/CUDART_VERSION 12080/CUDART_VERSION 16384/' moved/include/*.h");
  EXPECT_EQ(startsOfClang(""), "precompiled\ntext\n");
  EXPECT_THAT(output("cat k.ptx"), HasSubstr("1182793728"));
}

TEST_F(Prelude, AnEmptyFileNeedsNoClang) {
  write("k.cu", "");
  EXPECT_EQ(startsOfClang("-ftz=true"), "");
  const std::string ptx = output("cat k.ptx; rm -r moved/lib64/vernier/preludes");
  EXPECT_EQ(startsOfClang("-ftz=true"), "text\n");
  EXPECT_EQ(output("cat k.ptx"), ptx);
}

constexpr const char* kHalves = R"(
#include <cuda_fp16.h>
extern "C" __global__ void k(half* p) { atomicAdd(p, hsin(p[1]) * p[2]); })";

TEST_F(Prelude, HoldsTheHalvesAndChangesNoResult) {
  write("k.cu", std::string("#define N 4\n__device__ void add(float* p) { atomicAdd(p, N); }") + kHalves);
  EXPECT_EQ(startsOfClang(""), "precompiled\n");
  EXPECT_THAT(output("cat trace"), HasSubstr("vernier/half.h"));
  const std::string ptx = output("cat k.ptx; rm -r moved/lib64/vernier/preludes");
  EXPECT_EQ(startsOfClang(""), "text\n");
  EXPECT_EQ(output("cat k.ptx"), ptx);
}

TEST_F(Prelude, LeavesOutTheHalvesIfTheProgramCouldTell) {
  for (const char* source :
       {"struct __half { int own; };", "__device__ float hsin(float a) { return a; }",
        "#define __CUDA_NO_HALF2_OPERATORS__\n#include <cuda_fp16.h>", "#define hsin mine\n#include <cuda_fp16.h>"}) {
    write("k.cu", source);
    EXPECT_EQ(startsOfClang(""), "precompiled\nprecompiled\n") << source;
  }
}

TEST_F(Prelude, LendsNoHalvesToAWrongProgram) {
  const auto errors = [&](const std::string& start) {
    write("k.cu", start + kHalves);
    return output("! moved/bin/nvcc --nvrtc -std=c++17 -ptx k.cu 2>&1");
  };
  EXPECT_THAT(errors("__device__ __half early;"), HasSubstr("unknown type name '__half'"));
  EXPECT_THAT(errors("__device__ float f() { return hcos(1.0f); }"), HasSubstr("undeclared identifier 'hcos'"));
  EXPECT_THAT(errors("#define __CUDA_NO_HALF_OPERATORS__\n#define __CUDA_NO_HALF_CONVERSIONS__"),
              HasSubstr("invalid operands"));
}

TEST_F(Prelude, ServesBothSidesOfABuildWithItsOwnMacrosAndFolders) {
  write("k.cu", "__global__ void k(int* p) { assert(p); *p = OWN; }\nvoid f(int* p) { assert(p); k<<<1, 1>>>(p); }");
  write("own/own.h", "");
  const std::string options = "-c -O3 -DNDEBUG -DOWN=1 -Iown -MD -MF k.d --compile-on-use";
  EXPECT_EQ(startsFor(options), "precompiled\nprecompiled\n");
  EXPECT_THAT(output("cat k.d"), testing::StartsWith("k.o : k.cu "));
  EXPECT_THAT(output("nm k.o"), Not(HasSubstr("assert")));
  output("grep -o '[^ ]*[.]h' k.d | grep -v assert_again | xargs realpath | sort -u >with; mv k.o with.o");
  output("rm -r moved/lib64/vernier/preludes");
  EXPECT_EQ(startsFor(options), "text\ntext\n");
  output("grep -o '[^ ]*[.]h' k.d | xargs realpath | sort -u | cmp - with; cmp k.o with.o");
}

TEST_F(Prelude, IsNotUsedWhereABuildCouldChangeIt) {
  write("own/math.h", "#include_next <math.h>\n");
  for (const char* option : {"-Iown", "-D_FILE_OFFSET_BITS=64", "-Dcbrtf=cbrtf"})
    EXPECT_EQ(startsFor(std::string("-ptx ") + option), "precompiled\ntext\n") << option;
  EXPECT_EQ(startsFor("-ptx -Xcompiler -funsigned-char"), "text\n");
}

}  // namespace
}  // namespace vernier::tests
