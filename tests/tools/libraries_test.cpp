// CUDA's libraries as builds and loaders meet them, and what their generated entry points have in common.

#include "tests/tools/shell.h"

namespace vernier::tests {
namespace {

class Libraries : public ShellTest {
 protected:
  /// A C program that uses each library once.
  void SetUp() override {
    write("all.c", R"(#include <cublasLt.h>
      #include <cublas_v2.h>
      #include <cufft.h>
      #include <curand.h>
      #include <cusolverDn.h>
      #include <cusparse.h>
      #include <nvml.h>
      int main(void) {
        int major = 0;
        return cublasGetProperty(MAJOR_VERSION, &major) || major != 12 || cublasLtGetProperty(MAJOR_VERSION, &major) ||
               major != 12 || cufftGetProperty(MAJOR_VERSION, &major) || major != 11 ||
               curandGetProperty(MAJOR_VERSION, &major) || major != 10 || cusolverGetProperty(MAJOR_VERSION, &major) ||
               major != 11 || cusparseGetProperty(MAJOR_VERSION, &major) || major != 12 || nvmlInit() || nvmlShutdown();
      })");
  }

  static constexpr const char* kAll = "-lcublas -lcublasLt -lcufft -lcurand -lcusolver -lcusparse -lnvidia-ml";
};

TEST_F(Libraries, AProgramOfNvccsFindsOursByCudasSonamesAndSymbolVersions) {
  output(formatted("nvcc -Xcompiler -Wall,-Wextra,-Werror all.c {}; SCALE_DEVICE=host ./a.out", kAll));
  const std::string found = output(R"(ldd a.out | sed "s|$TOOLKIT|TOOLKIT|")");
  const std::string versions = output("readelf -V a.out");
  for (const std::string soname : {"libcublas.so.12", "libcublasLt.so.12", "libcufft.so.11", "libcurand.so.10",
                                   "libcusolver.so.11", "libcusparse.so.12"}) {
    EXPECT_THAT(found, HasSubstr(formatted("{0} => TOOLKIT/lib64/{0}", soname)));
    EXPECT_THAT(versions, HasSubstr("Name: " + soname));
  }
  EXPECT_THAT(found, HasSubstr("libnvidia-ml.so.1 => TOOLKIT/lib64/"));
}

TEST_F(Libraries, AProgramThatWasLinkedWithCuda13sGetsOurs) {
  write("link", R"sh(stand_in() {
      for call in "${@:2}"; do echo "int $call(void) { return 1; }"; done >stub.c
      cc -shared -fPIC stub.c -Wl,--default-symver,-soname,"$1" -o "theirs/$1"
    }
    mkdir theirs
    stand_in libcublas.so.13 cublasGetProperty
    stand_in libcublasLt.so.13 cublasLtGetProperty
    stand_in libcufft.so.12 cufftGetProperty
    stand_in libcusolver.so.12 cusolverGetProperty
    cc all.c -I"$TOOLKIT/include" theirs/* -Wl,-rpath,"$PWD/theirs" -L"$TOOLKIT/lib64" -lcurand -lcusparse -lnvidia-ml)sh");
  EXPECT_THAT(output("bash -e link; readelf -V a.out"), HasSubstr("Name: libcublas.so.13"));
  EXPECT_EQ(output("scaleenv --device=host ./a.out 2>&1"), "");
}

TEST_F(Libraries, CMakeAndPkgConfigKnowThem) {
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
    project(p C CXX)
    find_package(CUDAToolkit 12.8 REQUIRED)
    set(shared cublas cublasLt cufft curand cusolver cusparse)
    list(TRANSFORM shared PREPEND CUDA::)
    list(TRANSFORM shared APPEND _static OUTPUT_VARIABLE static)
    foreach(kind shared static)
      add_executable(${kind} all.c)
      target_link_libraries(${kind} ${${kind}} CUDA::nvml)
    endforeach())");
  EXPECT_THAT(output(R"sh(export SCALE_DEVICE=host
      scaleenv sh -ec 'cmake -B b -G Ninja >&2; ninja -C b >&2; b/shared; b/static; env -u LD_AUDIT ldd b/shared b/static
        cc all.c $(pkg-config --cflags --libs cublas cublasLt cufft curand cusolver cusparse nvidia-ml-12.8); ./a.out' |
      grep -E 'libcu|libnv' | sed "s|$TOOLKIT|TOOLKIT|")sh"),
              AllOf(HasSubstr("=> TOOLKIT/"), Not(HasSubstr("=> /"))));
}

TEST_F(Libraries, AProgramThatLinksMathdxStartsAndIsRefused) {
  write("main.c", R"(int cublasdxCreateDescriptor(long long* descriptor);
    int cufftdxDestroyDescriptor(long long descriptor);
    int main(void) {
      long long descriptor = 0;
      return cublasdxCreateDescriptor(&descriptor) != 2 || cufftdxDestroyDescriptor(descriptor) != 2;
    })");
  EXPECT_THAT(output("nvcc main.c -lmathdx; scaleenv ./a.out 2>&1"),
              HasSubstr("cublasdxCreateDescriptor is not supported: Vernier has no cuBLASDx"));
  EXPECT_THAT(output("readelf -V a.out"), HasSubstr("Name: libmathdx.so.0"));
}

TEST_F(Libraries, AProgramThatLinksNoneLoadsNone) {
  EXPECT_THAT(
      output(R"(LD_DEBUG=files scaleenv "$TOOLKIT/samples/hello" 2>&1)"),
      AllOf(HasSubstr("libvernier.so.1"), Not(ContainsRegex("libcu(blas|fft|rand|solver|sparse)|blas|nvidia"))));
}

TEST_F(Libraries, AFailureFollowsTheExceptionModeAndLeavesTheRuntimesLastError) {
  write("main.cpp", R"(#include <cublas_v2.h>
    #include <scale.h>
    #include <cstdio>
    int main() try {
      cublasHandle_t handle;
      cublasCreate(&handle);
      cublasDestroy(handle);
      const cublasStatus_t status = cublasSetStream(handle, nullptr);
      printf("%d %d", status, cudaGetLastError());
    } catch (const scale::Exception& failure) {
      printf("caught %s", failure.what());
    })");
  output("nvcc main.cpp -lcublas");
  const std::string sentence = "cublasSetStream_v2: .* has been destroyed.*CUBLAS_STATUS_NOT_INITIALIZED";
  EXPECT_EQ(output("SCALE_DEVICE=host ./a.out 2>&1"), "1 0");
  EXPECT_THAT(output("SCALE_DEVICE=host SCALE_EXCEPTIONS=1 ./a.out"), ContainsRegex("caught " + sentence));
  EXPECT_THAT(output("SCALE_DEVICE=host SCALE_EXCEPTIONS=2 ./a.out 2>&1"), ContainsRegex(sentence + ".\n1 0"));
}

TEST_F(Libraries, AnObjectThatOutlivesAResetFreesNothingOfTheProgramsOwn) {
  write("main.c", R"(#include <cufft.h>
    #include <curand.h>
    int main(void) {
      cufftHandle plan;
      curandGenerator_t generator;
      void* blocks[64];
      if (cufftPlan1d(&plan, 1009, CUFFT_C2C, 1) || curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT) ||
          curandGenerateSeeds(generator) || cudaDeviceReset()) return 1;
      for (int i = 0; i < 64; ++i) cudaMalloc(&blocks[i], 64 << i % 16);
      cufftDestroy(plan);
      curandDestroyGenerator(generator);
      for (int i = 0; i < 64; ++i) if (cudaFree(blocks[i])) return 2;
      return 0;
    })");
  EXPECT_EQ(output("nvcc main.c -lcufft -lcurand; SCALE_DEVICE=host ./a.out 2>&1"), "");
}

TEST_F(Libraries, TheGeneratorRefusesABadTableAndSaysWhy) {
  const std::string entry = "[[entry]]\nruns = 'f'\n";
  const std::pair<std::string, std::string> cases[] = {
      {"include = []", "'include' is no key of an area"},
      {entry + "calls = 'a()'", "'a()' must end with a semicolon"},
      {entry + "calls = 'a(int*);'", "the parameter 'int*' of a must have a type and a name"},
      {entry + "types = 'SQ'\ncalls = 'a{X}();'", "the type 'Q' is none of S, D"},
      {entry + "types = 'SD'\neach = { P = ['a'] }\ncalls = 'a{X}();'", "differ in length"},
      {entry + "types = 'SD'\ncalls = 'a();'", "a is in the table twice"},
      {entry + "not_null = ['y']\ncalls = 'a(int* x);'", "a has no parameter 'y'"},
      {"[[entry]]\ncalls = 'a();'", "either 'runs' or 'refuses' is needed"},
  };
  output(R"(mkdir -p library/calls; cp -r "$SOURCE"/libraries/blas/{library.toml,include} library)");
  for (const auto& [table, message] : cases) {
    write("library/calls/area.toml", table);
    const Outcome outcome =
        run(R"(python3 -B "$SOURCE/libraries/generator/generate.py" library --headers h --sources s)");
    EXPECT_EQ(outcome.status, 1) << table;
    EXPECT_THAT(outcome.err, AllOf(testing::StartsWith("error: library/calls/area.toml: "), HasSubstr(message)));
  }
}

}  // namespace
}  // namespace vernier::tests
