// Programs that an earlier release built keep running.

#include "tests/tools/shell.h"

namespace vernier::tests {
namespace {

class Released : public ShellTest {
 protected:
  /// Compiles NAME.cu to NAME.o, with the device code of the released program in the place of its own.
  void compileWithReleasedCode(const std::string& name) const {
    output(formatted(R"(nvcc -c "$SOURCE/tests/tools/released/{0}.cu"
        objcopy -O binary -j .nv_fatbin "$SOURCE/tests/tools/released/abi3.program" released.container
        objcopy --update-section .nv_fatbin=released.container {0}.o)",
                     name));
  }
};

TEST_F(Released, GpuCodeThatUsesImagesIsCompiledAgainUnlessThereIsNoCompiler) {
  compileWithReleasedCode("program");
  output(R"(nvcc program.o; mkdir -p bare/lib64; cp "$TOOLKIT/lib64/libvernier.so.1" bare/lib64)");
  const Outcome compiled = run(simulating("gfx1030") + "SCALE_DEVICE=amd SCALE_LOG=jit ./a.out");
  EXPECT_EQ(compiled.out, "42\n");
  EXPECT_THAT(compiled.err, HasSubstr("compiling 'program.cu'"));
  EXPECT_EQ(output(simulating("gfx1030") + "SCALE_DEVICE=amd LD_LIBRARY_PATH=bare/lib64 ./a.out"), "42\n");
}

TEST_F(Released, AWholeProgramOfKernelAbi3RunsOnTheCpuAndOnGpus) {
  const std::string program = R"(scaleenv "$SOURCE/tests/tools/released/abi3.program")";
  EXPECT_EQ(output(program), "42\n");
  for (const char* gpu : {"gfx1030", "gfx90a"})
    EXPECT_EQ(output(simulating(gpu) + "SCALE_DEVICE=amd " + program), "42\n");
}

TEST_F(Released, OlderCodeReadsASharedLayerWithOrWithoutACompiler) {
  if (run(R"(test -e "$TOOLKIT/tests/stack/complete")").status != 0) GTEST_SKIP() << "Mesa's shim could not be fetched";
  compileWithReleasedCode("shared_layer");
  output(R"(nvcc shared_layer.o -lEGL -lOpenGL
            mkdir -p bare/lib64; cp "$TOOLKIT"/lib64/{libvernier.so.1,libvernier-interop.so} bare/lib64)");
  const std::string onShim =
      simulating("gfx1030", "--two-gpus --large-bar") +
      R"(SCALE_DEVICE=amd SCALE_LOG=interop "$SOURCE/tests/interop/stack/on_shim" "$TOOLKIT/tests" navi21 )";
  for (const auto& [libraries, route] : {std::pair{"", "dmabuf"}, {"bare/lib64:", "blit"}}) {
    const Outcome outcome =
        run(formatted("{}sh -c 'LD_LIBRARY_PATH={}$LD_LIBRARY_PATH exec ./a.out'", onShim, libraries));
    EXPECT_EQ(outcome.out, "42\n") << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr(formatted("{} route", route)));
  }
}

TEST_F(Released, ThreadsOfKernelAbi3StillWaitForEachOtherOnTheCpu) {
  output(R"(nvcc -c "$SOURCE/tests/tools/released/waiting.cu"
            objcopy --update-section .nv_fatbin="$SOURCE/tests/tools/released/waiting_abi3.container" waiting.o
            nvcc waiting.o)");
  EXPECT_EQ(output("./a.out"), formatted("{}\n", 3 * 32 * 16));
}

TEST_F(Released, CodeThatCannotUnpackTexelsIsNotLaunchedBesideACompressedTexture) {
  compileWithReleasedCode("program");
  output(R"(cat >compressed.cu <<'END'
static const cudaError_t made = [] {
  const auto format = cudaCreateChannelDesc<cudaChannelFormatKindUnsignedBlockCompressed1>();
  cudaResourceDesc resource{};
  const cudaTextureDesc sampling{};
  cudaTextureObject_t texture;
  cudaMallocArray(&resource.res.array.array, &format, 4, 4);
  return cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
}();
END
            nvcc program.o compressed.cu)");
  const Outcome outcome = run("scaleenv --exceptions=print ./a.out");
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("swapAndPrint was built before Vernier could read those"));
}

TEST_F(Released, TheLibrariesStillExportTheListedSymbols) {
  EXPECT_EQ(output(R"(
    for library in libcuda.so.1 libcudart.so.12 libnvrtc.so.12; do
      echo "[$library]"; nm -D --defined-only --without-symbol-versions -j "$TOOLKIT/lib64/$library" | LC_ALL=C sort
    done | { diff --minimal "$SOURCE/tests/tools/released/symbols.txt" - || true; } | sed -n 's/^< //p')"),
            "");
}

}  // namespace
}  // namespace vernier::tests
