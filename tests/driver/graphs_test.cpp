#include "tests/driver/support.h"

namespace {

class Graphs : public DriverTest {};

TEST_F(Graphs, OneIsBuiltChangedAndRun) {
  CUdeviceptr values = upload<int>({0, 0});
  std::array<int, 2> results{};
  CUgraph graph = nullptr;
  std::array<CUgraphNode, 3> nodes{};
  EXPECT_DRIVER(cuGraphCreate(&graph, 0));
  const CUDA_MEMSET_NODE_PARAMS fill{values, 0, 300, 4, 2, 1};
  EXPECT_DRIVER(cuGraphAddMemsetNode(nodes.data(), graph, nullptr, 0, &fill, context));
  char offset = 1;
  double factor = 2;
  std::array<void*, 3> arguments{&offset, &values, &factor};
  CUDA_KERNEL_NODE_PARAMS kernel{
      find(loadKernels(), "scaleBy"), 1, 1, 1, 2, 1, 1, 0, arguments.data(), nullptr, nullptr, nullptr};
  EXPECT_DRIVER(cuGraphAddKernelNode(&nodes[1], graph, nodes.data(), 1, &kernel));
  auto copy = zeroed<CUDA_MEMCPY3D>();
  copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.srcDevice = values;
  copy.dstMemoryType = CU_MEMORYTYPE_HOST;
  copy.dstHost = results.data();
  copy.WidthInBytes = sizeof results;
  copy.Height = copy.Depth = 1;
  EXPECT_DRIVER(cuGraphAddMemcpyNode(&nodes[2], graph, &nodes[1], 1, &copy, context));
  auto told = zeroed<CUDA_MEMCPY3D>();
  EXPECT_DRIVER(cuGraphMemcpyNodeGetParams(nodes[2], &told));
  EXPECT_EQ(std::tuple(told.srcDevice, told.dstMemoryType, told.WidthInBytes),
            std::tuple(values, CU_MEMORYTYPE_HOST, sizeof results));

  CUgraphExec executable = nullptr;
  EXPECT_DRIVER(cuGraphInstantiate(&executable, graph, 0));
  EXPECT_DRIVER(cuGraphLaunch(executable, nullptr));
  EXPECT_DRIVER(cuCtxSynchronize());
  EXPECT_THAT(results, ElementsAre(601, 601));
  kernel.blockDimX = 1;
  factor = 3;
  EXPECT_DRIVER(cuGraphExecKernelNodeSetParams(executable, nodes[1], &kernel));
  EXPECT_DRIVER(cuGraphLaunch(executable, nullptr));
  EXPECT_DRIVER(cuCtxSynchronize());
  EXPECT_THAT(results, ElementsAre(901, 300));
  EXPECT_DRIVER(cuGraphDestroy(graph));
}

TEST_F(Graphs, CallsOfBothApisAreCapturedTogether) {
  const CUdeviceptr values = upload<int>({1, 1});
  CUstream stream = nullptr;
  CUgraph graph = nullptr;
  EXPECT_DRIVER(cuStreamCreate(&stream, 0));
  EXPECT_DRIVER(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  EXPECT_DRIVER(cuMemsetD32Async(values, 1000, 2, stream));
  EXPECT_EQ(cudaMemsetAsync(reinterpret_cast<void*>(values), 0, 4, stream), cudaSuccess);
  EXPECT_DRIVER(cuStreamEndCapture(stream, &graph));
  EXPECT_THAT(download(values, 2), ElementsAre(1, 1));
  size_t edges = 0;
  EXPECT_DRIVER(cuGraphGetEdges_v2(graph, nullptr, nullptr, nullptr, &edges));
  EXPECT_EQ(edges, 1U);
  CUgraphExec executable = nullptr;
  EXPECT_DRIVER(cuGraphInstantiate(&executable, graph, 0));
  EXPECT_DRIVER(cuGraphLaunch(executable, stream));
  EXPECT_THAT(download(values, 2), ElementsAre(0, 1000));
  EXPECT_DRIVER(cuGraphDestroy(graph));
}

}  // namespace
