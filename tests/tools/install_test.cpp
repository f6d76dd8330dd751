// The toolkit as its users get it.

#include "tests/tools/shell.h"

namespace vernier::tests {
namespace {

class Install : public ShellTest {
 protected:
  /// Builds and runs the demo with the toolkit in `kit`, and checks that this looks at nothing in the checkout.
  void expectDemoFrom(const std::string& kit) const {
    write("demo", R"(cp -r "$1/share/vernier/samples" mine && cd mine
      "$1/bin/scaleenv" nvcc -std=c++20 -I/usr/include/stb reaction_diffusion/{main.cpp,simulation.cu} common/display.cpp \
        -lOpenGL -lEGL -lglfw -lstb -o demo
      "$1/bin/scaleenv" ./demo --frames 5 && env -u LD_LIBRARY_PATH ./demo --frames 1)");
    EXPECT_THAT(output(formatted("rm -rf mine; PATH=/usr/bin:/bin strace --seccomp-bpf -f -qq -e trace=%file -o trace "
                                 "bash -e demo \"$PWD\"/{}",
                                 kit)),
                HasSubstr("Saved reaction_diffusion.png"));
    EXPECT_EQ(output(R"(grep -F -e "$SOURCE/" -e "$TOOLKIT/" trace || true)"), "");
  }
};

TEST_F(Install, ThePackagesWorkAndTheRuntimeNeedsNoLlvm) {
  output(R"(cpack --config "$TOOLKIT/CPackConfig.cmake" -B packages
            dpkg -x packages/vernier-runtime_*.deb runtime; cp -a runtime both; dpkg -x packages/vernier_*.deb both
            mkdir 'a földer'; tar -xzf packages/*.tar.gz -C 'a földer' --strip-components=1)");
  expectDemoFrom("both/opt/vernier");
  EXPECT_THAT(output("cd mine; env -u LD_LIBRARY_PATH ../runtime/opt/vernier/bin/scaleenv ldd demo "
                     "../runtime/opt/vernier/{bin/scaleinfo,lib64/*}"),
              Not(ContainsRegex("LLVM|clang|not found")));
  EXPECT_THAT(output("mv both away; runtime/opt/vernier/bin/scaleenv mine/demo --frames 1"), HasSubstr("Saved"));
  expectDemoFrom("'a földer'");

  EXPECT_THAT(output("dpkg -f packages/vernier-runtime_*.deb Depends"),
              AllOf(HasSubstr("libc6"), HasSubstr("libsleef3"), Not(ContainsRegex("llvm|clang"))));
  EXPECT_THAT(output("dpkg -f packages/vernier_*.deb Depends"),
              AllOf(HasSubstr("vernier-runtime (= "), HasSubstr("libllvm22")));
  EXPECT_EQ(output("readlink runtime/usr/bin/scaleenv"), "/opt/vernier/bin/scaleenv\n");
  EXPECT_THAT(output("cat runtime/opt/vernier/share/vernier/NOTICES.md"), HasSubstr("Victor Zverovich"));
  EXPECT_THAT(output("ls away/opt/vernier/include/cuda"), AllOf(HasSubstr("atomic"), Not(HasSubstr("annotated_ptr"))));
  // No file is in both packages, and together they are the tarball.
  EXPECT_EQ(
      output(
          R"(for each in packages/*.deb; do dpkg --fsys-tarfile "$each" | tar -t; done | grep -v '/$' | sort | uniq -d
                      diff -r away/opt/vernier 'a földer')"),
      "");
}

TEST_F(Install, CMakeAndPkgConfigFindIt) {
  write("count.c",
        "#include <cuda_runtime_api.h>\nint main(void) { int n = 0; return cudaGetDeviceCount(&n) || n != 1; }");
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
    project(user C CXX)
    find_package(Vernier 0.1 REQUIRED)
    enable_language(CUDA)
    add_executable(hello hello.cu)
    add_executable(count count.c)
    target_link_libraries(count Vernier::cudart))");
  EXPECT_EQ(output(R"sh(cmake --install "$TOOLKIT" --prefix "$PWD/first" >log; mv first kit; export PATH=/usr/bin:/bin
      cp "$SOURCE/samples/hello/hello.cu" .
      { cmake -S . -B b -G Ninja -DCMAKE_PREFIX_PATH="$PWD/kit" -DCMAKE_CUDA_ARCHITECTURES=86 && cmake --build b; } >log || cat log
      b/count; b/hello
      kit/bin/scaleenv sh -c 'cc count.c $(pkg-config --cflags --libs vernier) && ./a.out')sh"),
            "Max error: 0\n");
}

TEST_F(Install, EachToolHasHelpAndAVersion) {
  for (const std::string tool :
       {"compute-sanitizer", "nvcc", "scaleenv", "scaleinfo", R"("$TOOLKIT/libexec/vernier-jit")"}) {
    EXPECT_THAT(output(tool + " --help"), HasSubstr("Usage: "));
    EXPECT_THAT(output(tool + " --version"), AllOf(HasSubstr("Vernier"), HasSubstr(VERNIER_VERSION)));
  }
}

TEST_F(Install, CompletionKnowsEveryOptionOfScaleenv) {
  const auto completing = [&](const std::string& line) {
    return output(
        formatted(R"(source "$TOOLKIT/share/bash-completion/completions/scaleenv"; COMP_LINE='{}{})", line,
                  R"('; COMP_POINT=${#COMP_LINE}; _scaleenv_completion; printf '%s\n' "${COMPREPLY[@]}" | sort -u)"));
  };
  const std::string options = output("scaleenv --help | grep -oE -- '--[a-z-]+=?' | sort -u");
  EXPECT_EQ(completing("scaleenv --"), options);
  EXPECT_EQ(
      output(
          R"(file=$TOOLKIT/share/zsh/vendor-completions/_scaleenv; zsh -n "$file"; grep -oE -- '--[a-z-]+=?' "$file" | sort -u)"),
      options);
  EXPECT_EQ(completing("scaleenv --strict --device=a"), "amd\nauto\n");
  EXPECT_EQ(completing("scaleenv --log=api,j"), "api,jit\n");
  EXPECT_EQ(completing("scaleenv --strict scalei"), "scaleinfo\n");
}

TEST_F(Install, OnAnotherDistributionOnlyWhatIsMissingIsNamed) {
  EXPECT_EQ(output(R"("$SOURCE/cmake/name_missing" cmake libxxhash-dev llvm-22-dev rocm-device-libs)"), "");
  EXPECT_THAT(output(R"("$SOURCE/cmake/name_missing" cmake no-such-tool)"),
              AllOf(HasSubstr("no-such-tool"), Not(HasSubstr("cmake"))));
}

}  // namespace
}  // namespace vernier::tests
