// compute-sanitizer's options, and what reads its output. tests/compute_sanitizer has the bugs that it must find.

#include "tests/tools/shell.h"

namespace vernier::tests {
namespace {

using testing::EndsWith;

class Sanitizer : public ShellTest {
 protected:
  /// Each kernel reads one unwritten word for each thread. The program ends with its argument.
  void buildReaders(const std::string& options) const {
    write("a.cu", R"(__global__ void first(int* cells) { ++cells[threadIdx.x]; }
                     __global__ void second(int* cells) { ++cells[threadIdx.x + 8]; }
                     int main(int count, char** words) {
                       int* cells;
                       cudaMalloc(&cells, 400);
                       first<<<1, 3>>>(cells);
                       second<<<1, 1>>>(cells);
                       cudaDeviceSynchronize();
                       if (count > 2) abort();
                       return count > 1 ? atoi(words[1]) : 0;
                     })");
    output("nvcc -arch=host a.cu " + options);
  }

  Outcome initcheck(const std::string& words) const { return run("compute-sanitizer --tool initcheck " + words); }

  void expectRefusal(const std::string& words, const std::string& message) const {
    const Outcome outcome = run("compute-sanitizer " + words);
    EXPECT_EQ(outcome.status, 255) << words;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
};

TEST_F(Sanitizer, OptionsChooseWhatIsCheckedAndPrinted) {
  buildReaders("");
  const Outcome plain = initcheck("./a.out");
  EXPECT_EQ(plain.status, 0);
  EXPECT_THAT(plain.out, AllOf(HasSubstr("=========     at first(int*)\n"), HasSubstr("REPEATS: 2 more of report 1"),
                               EndsWith("========= ERROR SUMMARY: 4 errors\n")));
  EXPECT_EQ(initcheck("--error-exitcode=7 ./a.out").status, 7);
  EXPECT_EQ(initcheck("--error-exitcode 7 ./a.out 3").status, 3);
  EXPECT_EQ(initcheck("--check-exit-code no ./a.out 3").status, 0);

  const auto onlySecond = AllOf(HasSubstr("at second"), Not(HasSubstr("at first")), EndsWith(": 1 error\n"));
  for (const char* filter :
       {"--kernel-name kns=econ", "--kernel-name kne=_Z6secondPi", "--kernel-name kne=x,regex=^s.c",
        "--kernel-name-exclude kernel_name=first", "--launch-skip 1"})
    EXPECT_THAT(initcheck(formatted("{} ./a.out", filter)).out, onlySecond) << filter;
  EXPECT_THAT(initcheck("--launch-count 1 ./a.out").out, EndsWith(": 3 errors\n"));
  EXPECT_THAT(initcheck("--print-limit 1 ./a.out").out,
              AllOf(Not(HasSubstr("at second")), HasSubstr("NOT PRINTED: 1 report"), EndsWith(": 4 errors\n")));
  EXPECT_EQ(initcheck("--quiet --kernel-name kns=none ./a.out").out, "");
  EXPECT_EQ(output("N=x compute-sanitizer --tool initcheck --log-file '%q{N}%%' ./a.out; grep -c Uninit x%"), "2\n");
  EXPECT_THAT(initcheck("sh -c './a.out & ./a.out; wait'").out, EndsWith(": 8 errors\n"));

  const Outcome crashed = initcheck("./a.out 0 crash");
  EXPECT_EQ(crashed.status, 134);
  EXPECT_THAT(crashed.out, AllOf(HasSubstr("didn't terminate successfully"), EndsWith(": 4 errors\n")));
  EXPECT_EQ(output("./a.out"), "");
}

TEST_F(Sanitizer, BadOptionsAreRefusedBeforeTheProgramStarts) {
  expectRefusal("", "no program to run");
  expectRefusal("--frobnicate true", "unknown option '--frobnicate'");
  expectRefusal("--tool heapcheck true", "'heapcheck' is not one of: memcheck, racecheck");
  expectRefusal("--tool", "--tool needs a value");
  expectRefusal("--error-exitcode 256 true", "from 0 to 255");
  expectRefusal("--print-limit -1 true", "'-1' is not a count");
  expectRefusal("--kernel-name first true", "'first' is not kernel_name=NAME");
  expectRefusal("--kernel-name 'regex=(' true", "is not a regular expression");
  expectRefusal("--log-file absent/log true", "cannot write 'absent/log'");
  expectRefusal("./absent", "cannot run './absent'");
  EXPECT_THAT(output("compute-sanitizer true"), HasSubstr("Nothing was checked"));
}

TEST_F(Sanitizer, PtxAndLinkedCodeHaveLinesToo) {
  write("k.cu", "extern \"C\" __global__ void k(int* cells) {\n  cells[threadIdx.x] = 1;\n}\n");
  buildProgram("#include <cuda.h>", R"(void* cells; cudaMalloc(&cells, 4); void* arguments[]{&cells};
    CUmodule module; CUfunction kernel; cuModuleLoad(&module, "k.ptx"); cuModuleGetFunction(&kernel, module, "k");
    cuLaunchKernel(kernel, 1, 1, 1, 2, 1, 1, 0, 0, arguments, 0); SHOW(cudaDeviceSynchronize());)",
               "-arch=host -lcuda");
  EXPECT_THAT(output("nvcc -ptx -lineinfo k.cu; compute-sanitizer ./a.out"),
              AllOf(ContainsRegex("at k in .*k.cu:2\n"), HasSubstr("\ncudaErrorIllegalAddress\n")));
  buildReaders("-rdc=true -G");
  EXPECT_THAT(initcheck("./a.out").out, ContainsRegex("at second\\(int\\*\\) in .*a.cu:2\n"));
}

TEST_F(Sanitizer, CTestCountsTheDefects) {
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
    project(checked NONE)
    set(MEMORYCHECK_TYPE CudaSanitizer)
    find_program(MEMORYCHECK_COMMAND compute-sanitizer)
    include(CTest)
    add_test(NAME one COMMAND $ENV{TOOLKIT}/tests/compute_sanitizer/checked_${TOOL} ${CASE}))");
  const auto defects = [&](const std::string& tool, const std::string& name, const std::string& options) {
    return output(formatted(R"(cmake -B b -DTOOL={} -DCASE={} '-DMEMORYCHECK_COMMAND_OPTIONS={}' >/dev/null; cd b
                               ctest -T memcheck | sed -n '/^Memory checking results/,$p' | grep ' - ' || true)",
                            tool, name, options));
  };
  EXPECT_EQ(defects("memcheck", "plainLeak", ""), "Memory leak - 1\n");
  EXPECT_EQ(defects("memcheck", "writePastEnd", "--report-api-errors no"), "Invalid __global__ write - 1\n");
  EXPECT_EQ(defects("memcheck", "copyPastEndFails", "--tool memcheck"), "cudaErrorInvalidValue - 1\n");
  EXPECT_EQ(defects("racecheck", "twoWrites", "--tool racecheck"), "Race reported - 1\n");
  EXPECT_EQ(defects("initcheck", "shortFill", "--tool initcheck"), "Uninitialized __global__ memory read - 1\n");
  EXPECT_EQ(defects("synccheck", "barrierInBranch", "--tool synccheck"), "Barrier error - 1\n");
  EXPECT_EQ(defects("racecheck", "twoWrites", "--tool memcheck"), "");
}

}  // namespace
}  // namespace vernier::tests
