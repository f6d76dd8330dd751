// Projects that have another toolkit's path written in them.

#include "tests/tools/shell.h"

namespace vernier::tests {
namespace {

using testing::StartsWith;

/// `local/cuda` is a link to a toolkit none of whose files can be used.
class Paths : public ShellTest {
 protected:
  void SetUp() override {
    output(R"(mkdir -p local/cuda-13/{bin,include,lib64/stubs}; ln -s cuda-13 local/cuda; echo kept >local/neighbour
      for file in bin/nvcc include/{cuda,cuda_runtime,cuda_runtime_api,only_theirs}.h \
                  lib64/{libcudart.so,libcudart_static.a,libtheirs.so,stubs/libcuda.so}; do
        echo '#error decoy' >"local/cuda/$file"
      done)");
    write("count.c", "#include <cuda_runtime_api.h>\nint main() { int n = 0; cudaGetDeviceCount(&n); return n != 1; }");
  }
};

TEST_F(Paths, NvccLeavesOutAnotherToolkit) {
  for (const std::string command : {"nvcc -I$C/include -L$C/lib64 -L $C/lib64/stubs -lcudart -lcuda",
                                    "nvcc -Xcompiler -I,$C/include/,-L$C/lib64 -Xlinker -rpath,$C/lib64 -cudart shared",
                                    "CPATH=$C/include LIBRARY_PATH=$C/lib64 nvcc -include $C/include/cuda.h",
                                    "nvcc -cudart none $C/lib64/libcudart.so /absent/libcudart_static.a"}) {
    EXPECT_EQ(run("C=$PWD/local/cuda; " + command + " count.c && ./a.out").status, 0) << command;
  }
  write("theirs.c", "#include <only_theirs.h>");
  for (const std::string command : {"nvcc -isystem $C/include -c theirs.c", "nvcc count.c -L$C/lib64 -ltheirs",
                                    "nvcc count.c $C/lib64/libtheirs.so"}) {
    EXPECT_THAT(run("C=$PWD/local/cuda; " + command).err,
                AllOf(HasSubstr("another CUDA toolkit"), Not(HasSubstr("decoy"))))
        << command;
  }
  EXPECT_THAT(run("C_INCLUDE_PATH=$PWD/local/cuda/include nvcc -c theirs.c").err, HasSubstr("No such file"));
}

TEST_F(Paths, AHeaderThatIsIncludedByItsPathIsOurs) {
  output(R"(printf '#include "%s"\nCUresult result;' "$PWD/local/cuda/include/cuda.h" >a.cu; nvcc -ptx a.cu)");
}

TEST_F(Paths, AFolderThatIsSharedComesAfterOurs) {
  output(R"(mkdir local/cuda/conda-meta; C=$PWD/local/cuda; echo >$C/include/only_theirs.h
    nvcc -I$C/include -L$C/lib64 -Xlinker -rpath,$C/lib64 -include only_theirs.h count.c -lcudart; ./a.out
    CPATH=$C/include nvcc -include only_theirs.h -c count.c)");
}

class At : public Paths {
 protected:
  void SetUp() override {
    if (run("unshare -Urm true").status != 0) GTEST_SKIP() << "this system forbids user namespaces";
    Paths::SetUp();
  }

  /// To be put before a command. The user has no right to mount, even where the tests run as root.
  static constexpr const char* kAsUser = "unshare --map-user=1234 --map-group=567 ";
};

TEST_F(At, ItCoversAFolderALinkOrNothingAndLeavesNoTrace) {
  write("Makefile", "a.out:\n\t$(C)/bin/nvcc count.c\n\tcc -I$(C)/include count.c -L$(C)/lib64 -lcudart -o other");
  const std::string before = output("find local -ls");
  for (const std::string place :
       {"$PWD/local/cuda-13/", "$PWD/local/cuda", "'local/not yet/cuda'", "/vernier-test/cuda"}) {
    EXPECT_EQ(
        output(formatted("C={}; rm -f a.out; {} scaleenv --at=\"$C\" sh -ec "
                         R"('make -s C="\"$0\""; ./other; id -u; id -g; cat "$PWD/local/neighbour"' "$C"; ./a.out)",
                         place, kAsUser)),
        "1234\n567\nkept\n")
        << place;
  }
  EXPECT_EQ(output("scaleenv --at=local/cuda cat local/cuda-13/bin/nvcc"), "#error decoy\n");
  EXPECT_EQ(output("find local -ls"), before);
}

TEST_F(At, NothingThatIsWrittenIsLost) {
  EXPECT_THAT(run("scaleenv --at=local/absent sh -c 'echo changed >local/neighbour; touch local/new'").err,
              HasSubstr("Read-only"));
  EXPECT_EQ(output("cat local/neighbour; scaleenv --at=absent sh -c 'echo made >new'; cat new"), "changed\nmade\n");
}

TEST_F(At, ItBecomesTheCommand) {
  EXPECT_EQ(run("scaleenv --at=local/cuda sh -c 'exit 37'").status, 37);
  EXPECT_EQ(run("scaleenv --at=local/cuda sh -c 'kill -TERM $$'").status, 128 + 15);
  EXPECT_EQ(run("scaleenv --at=local/cuda no-such-command").status, 127);
  output("scaleenv --at=local/cuda sh -c 'echo $$' >pid & wait; [ $(cat pid) = $! ]");
}

TEST_F(At, ARefusalSaysWhy) {
  const std::pair<const char*, const char*> cases[] = {
      {"scaleenv --at=local/neighbour true", "not a folder"},
      {R"(scaleenv --at="$TOOLKIT/.." true)", "hide the toolkit"},
      {"scaleenv --at= true", "needs a value"},
      {"source scaleenv --at=local/cuda", "only with a command"},
      // The limit is that of the new namespace alone.
      {"unshare -Ur sh -c 'echo 0 >/proc/sys/user/max_mnt_namespaces && scaleenv --at=local/cuda true'", "forbids"}};
  for (const auto& [command, cause] : cases) {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.status, 2) << command;
    EXPECT_THAT(outcome.err, AllOf(StartsWith("scaleenv: "), HasSubstr(cause)));
  }
}

TEST_F(Paths, ThePackageOffersItselfAndHarmsNoOtherToolkit) {
  const auto inFreshRoot = [&](const std::string& script) {
    return output(R"(rm -rf root; export DPKG_ROOT=$PWD/root; link=root/usr/local/cuda
      mkdir -p root/{etc/alternatives,opt/vernier,usr/local/cuda-13,var/lib/dpkg/alternatives,var/log}
      install() { "$SOURCE/cmake/package/debian/postinst" configure >&2; }
      remove() { "$SOURCE/cmake/package/debian/prerm" remove >&2; }
      chosen() { readlink root/etc/alternatives/cuda; }
      )" + script);
  };
  EXPECT_EQ(inFreshRoot("install; install; readlink $link; chosen; remove; ls root/usr/local"),
            "/etc/alternatives/cuda\n/opt/vernier\ncuda-13\n");
  EXPECT_EQ(inFreshRoot("update-alternatives --quiet --install /usr/local/cuda cuda /usr/local/cuda-13 130; "
                        "install; chosen; update-alternatives --list cuda; remove; chosen"),
            "/usr/local/cuda-13\n/opt/vernier\n/usr/local/cuda-13\n/usr/local/cuda-13\n");
  EXPECT_EQ(inFreshRoot("ln -s cuda-13 $link; install; readlink $link; remove; readlink $link"), "cuda-13\ncuda-13\n");
  EXPECT_EQ(inFreshRoot("install; ln -sfn cuda-13 $link; remove; readlink $link"), "cuda-13\n");
  EXPECT_EQ(inFreshRoot("mkdir -p $link/bin; install; remove; ls $link"), "bin\n");
}

}  // namespace
}  // namespace vernier::tests
