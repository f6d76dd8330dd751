// PTX of later versions and targets than the device's.

#include "common/text.h"
#include "tests/driver/support.h"

namespace {

using LaterPtx = DriverTest;

std::string moduleOf(std::string_view version, std::string_view target, std::string_view rest = "") {
  return vernier::formatted(R"(.version {}
.target {}
.visible .entry k(.param .u64 out) {{ .reg .b64 %p; ld.param.u64 %p, [out]; st.u32 [%p], 7; }}
{})",
                            version, target, rest);
}

TEST_F(LaterPtx, AnyTargetRuns) {
  EXPECT_EQ(resultOf(moduleOf("8.8", "sm_75")), 7);
  EXPECT_EQ(resultOf(moduleOf("9.0", "sm_121f")), 7);
}

TEST_F(LaterPtx, AKernelThatNeedsMoreFailsAtItsLaunchAndLeavesTheRest) {
  const std::string text = moduleOf("9.0", "sm_90a", R"(.entry direct() { wgmma.fence.sync.aligned; }
.func inner() { .reg .b64 %a; red.global.add.v2.f32 [%a], {1.0, 2.0}; }
.func outer() { call inner; }
.entry calling() { call outer; }
.entry clustered() .explicitcluster .reqnctapercluster 2, 1, 1 {}
.extern .func cudaNewCall();
.entry asking() { call cudaNewCall; })");
  CUmodule module = nullptr;
  EXPECT_DRIVER(cuModuleLoadData(&module, text.c_str()));
  EXPECT_REFUSED(launch(find(module, "direct"), 1), CUDA_ERROR_INVALID_PTX, ":4:19: error: the instruction 'wgmma'");
  EXPECT_REFUSED(launch(find(module, "calling"), 1), CUDA_ERROR_INVALID_PTX, "red.global.add.v2.f32");
  EXPECT_REFUSED(launch(find(module, "clustered"), 2), CUDA_ERROR_INVALID_PTX, "clusters need");
  EXPECT_REFUSED(launch(find(module, "asking"), 1), CUDA_ERROR_INVALID_PTX, "cannot call 'cudaNewCall'");
  const CUdeviceptr out = upload<int>({-1});
  EXPECT_DRIVER(launch(find(module, "k"), 1, out));
  EXPECT_THAT(download(out, 1), ElementsAre(7));
}

TEST_F(LaterPtx, SoDoesTheOnlyKernelOfAModule) {
  CUmodule module = nullptr;
  EXPECT_DRIVER(cuModuleLoadData(&module, ".version 8.0\n.target sm_90\n.entry k() { barrier.cluster.wait; }"));
  EXPECT_REFUSED(launch(find(module, "k"), 1), CUDA_ERROR_INVALID_PTX, "barrier.cluster.wait");
}

}  // namespace
