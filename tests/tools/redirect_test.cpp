// Packages that were linked against NVIDIA's libraries can load ours, and under scaleenv they do.

#include "tests/tools/shell.h"

namespace vernier::tests {
namespace {

class Redirect : public ShellTest {
 protected:
  /// Makes theirs/NAME, a library whose nvrtcVersion reports 1.0, under the symbol version that NVIDIA's has.
  void makeOtherLibrary(const std::string& name) const {
    write("theirs.c", "int nvrtcVersion(int* major, int* minor) { *major = 1; *minor = 0; return 0; }");
    output(
        formatted("mkdir -p theirs; gcc -shared -fPIC theirs.c -Wl,-soname,{0},--default-symver -o theirs/{0}", name));
  }

  /// `./open PATH` prints the file that dlopen gives for the path.
  void makeOpener() const {
    write("open.c", R"(
      #include <dlfcn.h>
      #include <link.h>
      #include <stdio.h>
      int main(int count, char** arguments) {
        struct link_map* library = dlopen(arguments[1], RTLD_NOW);
        puts(library ? library->l_name : "none");
      })");
    output("gcc open.c -o open");
  }

  std::string opened(const std::string& path) const {
    return output(formatted(R"sh(scaleenv ./open {} | sed "s|$(readlink -f "$TOOLKIT")|T|")sh", path));
  }
};

TEST_F(Redirect, SymbolsHaveTheVersionsThatPackagesAskFor) {
  const std::pair<std::string, std::string> versioned[] = {{"libcudart.so.12", "cudaMalloc"},
                                                           {"libnvrtc.so.12", "nvrtcVersion"},
                                                           {"libcurand.so.10", "curandGetVersion"},
                                                           {"libcufft.so.11", "cufftPlan3d"},
                                                           {"libcublas.so.12", "cublasCreate_v2"}};
  for (const auto& [library, symbol] : versioned)
    EXPECT_THAT(output("nm -D $TOOLKIT/lib64/" + library), HasSubstr(formatted(" {}@@{}\n", symbol, library)));
  EXPECT_THAT(output("nm -D $TOOLKIT/lib64/libcuda.so.1"), HasSubstr(" cuInit\n"));
}

TEST_F(Redirect, OursBeatTheRpathOfAProgramAndOfItsChildren) {
  makeOtherLibrary("libnvrtc.so.12");
  write("main.c", R"(
    #include <stdio.h>
    int nvrtcVersion(int*, int*);
    int main() { int major, minor; nvrtcVersion(&major, &minor); printf("%d.%d\n", major, minor); })");
  output("gcc main.c theirs/libnvrtc.so.12 -Wl,--disable-new-dtags,-rpath,$PWD/theirs");
  EXPECT_EQ(output("LD_LIBRARY_PATH=$TOOLKIT/lib64 ./a.out"), "1.0\n");
  EXPECT_EQ(output("scaleenv ./a.out 2>&1; scaleenv sh -c 'unset LD_LIBRARY_PATH; ./a.out'"), "12.8\n12.8\n");
  EXPECT_EQ(output("source scaleenv; ./a.out; deactivate; ./a.out"), "12.8\n1.0\n");
}

TEST_F(Redirect, OursBeatAPathThatIsGivenToDlopen) {
  makeOpener();
  for (const char* name : {"libnvrtc.so.12", "libnvrtc.so.12.9.86", "libnvrtc.so"}) makeOtherLibrary(name);
  EXPECT_EQ(opened("$PWD/theirs/libnvrtc.so.12"), "T/lib64/libnvrtc.so.12\n");
  EXPECT_EQ(opened("theirs/libnvrtc.so.12.9.86"), "T/lib64/libnvrtc.so.12\n");
  EXPECT_EQ(opened("theirs/libnvrtc.so"), "T/lib64/libnvrtc.so\n");
}

TEST_F(Redirect, ALibraryThatWeLackIsLeftAlone) {
  makeOpener();
  for (const std::string name : {"libnvrtc.so.11", "libnvrtc.so.120", "libcudnn.so.9", "libvernier.so.1"}) {
    makeOtherLibrary(name);
    EXPECT_EQ(opened("theirs/" + name), "theirs/" + name + "\n");
  }
  EXPECT_EQ(opened("libcu" + std::string(5000, 'x') + ".so.1"), "none\n");
}

TEST_F(Redirect, TheInnerOfTwoToolkitsWins) {
  makeOpener();
  makeOtherLibrary("libnvvm.so.4");
  output(R"(mkdir -p 'in ner'/{bin,lib64,nvvm}; mv theirs 'in ner/nvvm/lib64'
            cp "$TOOLKIT/bin/scaleenv" 'in ner/bin'; cp "$TOOLKIT/lib64/libvernier-redirect.so" 'in ner/lib64')");
  EXPECT_THAT(output("scaleenv 'in ner/bin/scaleenv' ./open /opt/libnvvm.so.4.0.0"),
              testing::EndsWith("/in ner/nvvm/lib64/libnvvm.so.4\n"));
}

TEST_F(Redirect, LibrariesWithMuchThreadLocalStorageStillLoad) {
  write("fixed.c", R"(__thread char fixed[100000] __attribute__((tls_model("initial-exec"))) = {3};
                      int first() { return fixed[0]; })");
  write("named.c", "__thread char named[300000] = {4};");
  write("main.c", R"(
    #include <stdio.h>
    #include <stdlib.h>
    int first();
    extern __thread char named[];
    int main(int count, char** arguments) {
      printf("%d %s %s\n", first() + SECOND, arguments[1], getenv("GLIBC_TUNABLES"));
    })");
  output(R"(for each in fixed named; do gcc -shared -fPIC $each.c -o $each.so; done
            gcc main.c -DSECOND=0 ./fixed.so -o one; gcc main.c -DSECOND=named[0] ./fixed.so ./named.so -o both)");
  EXPECT_EQ(output("env -u GLIBC_TUNABLES scaleenv ./one 'a b'"), "3 a b \n");
  EXPECT_EQ(output("GLIBC_TUNABLES=glibc.malloc.check=0 scaleenv ./both c"), "7 c glibc.malloc.check=0\n");
}

TEST_F(Redirect, AnOrdinaryProgramStartsOnceAndLoadsOneMoreLibrary) {
  EXPECT_EQ(output("readelf -d $TOOLKIT/lib64/libvernier-redirect.so | grep -c NEEDED || true"), "0\n");
  EXPECT_EQ(output("scaleenv strace -e trace=execve /bin/true 2>&1 | grep -c execve"), "1\n");
}

}  // namespace
}  // namespace vernier::tests
