// Graphs, built by hand and by capture.

#include <atomic>
#include <mutex>

#include "gate.h"
#include "support.h"

namespace {

using testing::Each;
using testing::ElementsAre;

/// The digits of the value tell in what order these ran.
__global__ void appendDigit(int* value, int digit) { *value = *value * 10 + digit; }

__global__ void addOne(int* value) { ++*value; }

__global__ void meet(int* arrived, int all) {
  atomicAdd(arrived, 1);
  while (atomicAdd(arrived, 0) < all) __nanosleep(1000);
}

class Graphs : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_CUDA(cudaStreamCreate(&stream));
    ASSERT_CUDA(cudaGraphCreate(&graph, 0));
  }

  void TearDown() override {
    if (executable != nullptr) EXPECT_CUDA(cudaGraphExecDestroy(executable));
    if (graph != nullptr) EXPECT_CUDA(cudaGraphDestroy(graph));
    EXPECT_CUDA(cudaStreamDestroy(stream));
  }

  cudaKernelNodeParams appending(int wanted) {
    digit_ = wanted;
    return {reinterpret_cast<void*>(appendDigit), dim3(1), dim3(1), 0, arguments_, nullptr};
  }

  cudaGraphNode_t addDigit(cudaGraph_t to, int digit, const std::vector<cudaGraphNode_t>& after = {}) {
    cudaGraphNode_t node = nullptr;
    const cudaKernelNodeParams parameters = appending(digit);
    EXPECT_CUDA(cudaGraphAddKernelNode(&node, to, after.data(), after.size(), &parameters));
    return node;
  }

  template <typename Body>
  cudaError_t capture(Body body) {
    if (graph != nullptr) EXPECT_CUDA(cudaGraphDestroy(graph));
    EXPECT_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    body();
    return cudaStreamEndCapture(stream, &graph);
  }

  /// Starts from 0, and returns the value.
  int launch() {
    if (executable == nullptr) EXPECT_CUDA(cudaGraphInstantiate(&executable, graph, 0));
    EXPECT_CUDA(cudaMemset(value, 0, sizeof(int)));
    EXPECT_CUDA(cudaGraphLaunch(executable, stream));
    return value.read()[0];
  }

  const DeviceArray<int> value{1};
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;

 private:
  int* pointer_ = value;
  int digit_ = 0;
  void* arguments_[2] = {static_cast<void*>(&pointer_), &digit_};
};

TEST_F(Graphs, EdgesDecideTheOrderAndNotTheOrderOfAdding) {
  cudaGraphNode_t last = addDigit(graph, 3);
  cudaGraphNode_t first = addDigit(graph, 1);
  cudaGraphNode_t middle = addDigit(graph, 2, {first});
  ASSERT_CUDA(cudaGraphAddDependencies(graph, &middle, &last, 1));
  EXPECT_FAILS(cudaGraphAddDependencies(graph, &middle, &last, 1), cudaErrorInvalidValue);
  EXPECT_EQ(launch(), 123);
  EXPECT_EQ(launch(), 123);

  std::vector<cudaGraphNode_t> nodes(3, last);
  size_t count = nodes.size();
  ASSERT_CUDA(cudaGraphGetRootNodes(graph, nodes.data(), &count));
  EXPECT_EQ(count, 1U);
  EXPECT_THAT(nodes, ElementsAre(first, nullptr, nullptr));
  ASSERT_CUDA(cudaGraphDestroyNode(middle));
  ASSERT_CUDA(cudaGraphGetEdges(graph, nullptr, nullptr, &count));
  EXPECT_EQ(count, 0U);
  EXPECT_EQ(launch(), 123) << "an executable is a copy";
}

TEST_F(Graphs, ACycleCannotBeInstantiated) {
  cudaGraphNode_t first = addDigit(graph, 1);
  cudaGraphNode_t second = addDigit(graph, 2, {first});
  ASSERT_CUDA(cudaGraphAddDependencies(graph, &second, &first, 1));
  cudaGraphExec_t refused = nullptr;
  EXPECT_FAILS(cudaGraphInstantiate(&refused, graph, 0), cudaErrorInvalidValue);
}

TEST_F(Graphs, FillsCopiesAndHostNodesReadTheirMemoryWhenTheyRun) {
  const DeviceArray<unsigned> rows(24, 7);
  unsigned* pinned = nullptr;
  ASSERT_CUDA(cudaMallocHost(&pinned, sizeof(unsigned)));
  cudaGraphNode_t nodes[3];
  const cudaMemsetParams fill{rows, 12 * sizeof(unsigned), 0x01020304, 4, 11, 2};
  const cudaHostNodeParams bump{[](void* count) { ++*static_cast<unsigned*>(count); }, pinned};
  ASSERT_CUDA(cudaGraphAddMemsetNode(&nodes[0], graph, nullptr, 0, &fill));
  ASSERT_CUDA(cudaGraphAddHostNode(&nodes[1], graph, nullptr, 0, &bump));
  ASSERT_CUDA(cudaGraphAddMemcpyNode1D(&nodes[2], graph, nodes, 2, value, pinned, sizeof(int), cudaMemcpyHostToDevice));
  *pinned = 40;
  EXPECT_EQ(launch(), 41);
  EXPECT_EQ(launch(), 42);
  EXPECT_EQ(rows.read(), tabulate(24, [](int index) { return index % 12 == 11 ? 7U : 0x01020304U; }));

  cudaMemcpy3DParms copy{};
  ASSERT_CUDA(cudaGraphMemcpyNodeGetParams(nodes[2], &copy));
  EXPECT_EQ(copy.srcPtr.ptr, pinned);
  EXPECT_EQ(copy.extent.width, sizeof(int));
  EXPECT_FAILS(cudaGraphMemcpyNodeGetParams(nodes[0], &copy), cudaErrorInvalidValue);
  EXPECT_CUDA(cudaFreeHost(pinned));
}

TEST_F(Graphs, AnExecutableTakesNewParametersAndCanSkipANode) {
  cudaGraphNode_t first = addDigit(graph, 1);
  cudaGraphNode_t second = addDigit(graph, 2, {first});
  EXPECT_EQ(launch(), 12);
  cudaKernelNodeParams parameters = appending(7);
  ASSERT_CUDA(cudaGraphExecKernelNodeSetParams(executable, second, &parameters));
  EXPECT_EQ(launch(), 17);
  ASSERT_CUDA(cudaGraphNodeSetEnabled(executable, first, 0));
  EXPECT_EQ(launch(), 7);
  ASSERT_CUDA(cudaGraphKernelNodeGetParams(second, &parameters));
  EXPECT_EQ(*static_cast<int*>(parameters.kernelParams[1]), 2);
}

TEST_F(Graphs, ChildrenAndClonesAreCopies) {
  cudaGraph_t part = nullptr;
  cudaGraph_t clone = nullptr;
  ASSERT_CUDA(cudaGraphCreate(&part, 0));
  cudaGraphNode_t inner = addDigit(part, 3, {addDigit(part, 2)});
  ASSERT_CUDA(cudaGraphClone(&clone, part));
  cudaGraphNode_t node = addDigit(graph, 1);
  cudaGraphNode_t child = nullptr;
  ASSERT_CUDA(cudaGraphAddChildGraphNode(&child, graph, &node, 1, part));
  addDigit(graph, 4, {child});

  const cudaKernelNodeParams parameters = appending(9);
  ASSERT_CUDA(cudaGraphNodeFindInClone(&node, inner, clone));
  ASSERT_CUDA(cudaGraphKernelNodeSetParams(node, &parameters));
  ASSERT_CUDA(cudaGraphDestroy(part));
  EXPECT_EQ(launch(), 1234);
  ASSERT_CUDA(cudaGraphExecChildGraphNodeSetParams(executable, child, clone));
  EXPECT_EQ(launch(), 1294);
  EXPECT_CUDA(cudaGraphDestroy(clone));
}

TEST_F(Graphs, ACaptureRunsNothingAndFollowsForksAndJoins) {
  cudaStream_t side = nullptr;
  cudaEvent_t event = nullptr;
  ASSERT_CUDA(cudaStreamCreate(&side));
  ASSERT_CUDA(cudaEventCreate(&event));
  const auto forked = [&](bool joins) {
    appendDigit<<<1, 1, 0, stream>>>(value, 1);
    EXPECT_CUDA(cudaEventRecord(event, stream));
    EXPECT_CUDA(cudaStreamWaitEvent(side, event));
    appendDigit<<<1, 1, 0, side>>>(value, 2);
    cudaStreamCaptureStatus status{};
    EXPECT_CUDA(cudaStreamIsCapturing(side, &status));
    EXPECT_EQ(status, cudaStreamCaptureStatusActive);
    EXPECT_CUDA(cudaEventRecord(event, side));
    if (joins) EXPECT_CUDA(cudaStreamWaitEvent(stream, event));
    appendDigit<<<1, 1, 0, stream>>>(value, 3);
  };
  EXPECT_FAILS(capture([&] { forked(false); }), cudaErrorStreamCaptureUnjoined);
  ASSERT_CUDA(capture([&] { forked(true); }));
  EXPECT_THAT(value.read(), Each(0));
  EXPECT_EQ(launch(), 123);
  EXPECT_CUDA(cudaEventDestroy(event));
  EXPECT_CUDA(cudaStreamDestroy(side));
}

TEST_F(Graphs, WhatCannotBeCapturedSpoilsTheCapture) {
  const auto spoiledBy = [&](cudaError_t expected, auto call) {
    EXPECT_FAILS(capture([&] { EXPECT_FAILS(call(), expected); }), cudaErrorStreamCaptureInvalidated);
    EXPECT_EQ(graph, nullptr);
  };
  void* memory = nullptr;
  spoiledBy(cudaErrorStreamCaptureUnsupported, [&] { return cudaStreamSynchronize(stream); });
  spoiledBy(cudaErrorStreamCaptureUnsupported, [&] { return cudaMalloc(&memory, 4); });
  spoiledBy(cudaErrorStreamCaptureImplicit, [&] { return cudaMemsetAsync(value, 0, 4, cudaStreamLegacy); });
  EXPECT_CUDA(cudaStreamSynchronize(stream));
}

TEST_F(Graphs, AnUpdateNeedsTheSameShape) {
  const auto digits = [&](const std::vector<int>& all) {
    return capture([&] {
      for (const int digit : all) appendDigit<<<1, 1, 0, stream>>>(value, digit);
    });
  };
  cudaGraphExecUpdateResultInfo outcome{};
  ASSERT_CUDA(digits({1, 2}));
  EXPECT_EQ(launch(), 12);
  ASSERT_CUDA(digits({5, 6}));
  ASSERT_CUDA(cudaGraphExecUpdate(executable, graph, &outcome));
  EXPECT_EQ(launch(), 56);
  ASSERT_CUDA(digits({7, 8, 9}));
  EXPECT_FAILS(cudaGraphExecUpdate(executable, graph, &outcome), cudaErrorGraphExecUpdateFailure);
  EXPECT_EQ(outcome.result, cudaGraphExecUpdateErrorTopologyChanged);
  EXPECT_EQ(launch(), 56);
}

TEST_F(Graphs, AnAllocationLastsUntilItIsFreed) {
  int* kept = nullptr;
  ASSERT_CUDA(capture([&] {
    int* scratch = nullptr;
    EXPECT_CUDA(cudaMallocAsync(&scratch, sizeof(int), stream));
    EXPECT_CUDA(cudaMallocAsync(&kept, sizeof(int), stream));
    EXPECT_CUDA(cudaMemsetAsync(scratch, 0, sizeof(int), stream));
    appendDigit<<<1, 1, 0, stream>>>(scratch, 8);
    EXPECT_CUDA(cudaMemcpyAsync(kept, scratch, sizeof(int), cudaMemcpyDeviceToDevice, stream));
    EXPECT_CUDA(cudaFreeAsync(scratch, stream));
  }));
  launch();
  EXPECT_FAILS(cudaGraphLaunch(executable, stream), cudaErrorInvalidValue);
  EXPECT_CUDA(cudaFreeAsync(kept, stream));
  launch();
  ASSERT_CUDA(cudaGraphExecDestroy(std::exchange(executable, nullptr)));
  ASSERT_CUDA(cudaGraphDestroy(std::exchange(graph, nullptr)));
  int result = 0;
  EXPECT_CUDA(cudaMemcpy(&result, kept, sizeof result, cudaMemcpyDeviceToHost));
  EXPECT_EQ(result, 8);
  EXPECT_CUDA(cudaFree(kept));
}

TEST_F(Graphs, AnAllocationTakesTheMemoryOfOneThatIsFreedBeforeIt) {
  const DeviceArray<int> results(3);
  std::vector<int*> scratch(3);
  ASSERT_CUDA(capture([&] {
    for (int round = 0; round < 3; ++round) {
      EXPECT_CUDA(cudaMallocAsync(&scratch[round], 1 << 20, stream));
      EXPECT_CUDA(cudaMemsetAsync(scratch[round], round + 1, sizeof(int), stream));
      EXPECT_CUDA(cudaMemcpyAsync(results + round, scratch[round], 1, cudaMemcpyDeviceToDevice, stream));
      EXPECT_CUDA(cudaFreeAsync(scratch[round], stream));
    }
  }));
  EXPECT_THAT(scratch, Each(scratch[0]));

  cudaMemAllocNodeParams beside{};
  beside.poolProps.allocType = cudaMemAllocationTypePinned;
  beside.poolProps.location.type = cudaMemLocationTypeDevice;
  beside.bytesize = 1 << 20;
  cudaGraphNode_t nodes[2];
  ASSERT_CUDA(cudaGraphAddMemAllocNode(&nodes[0], graph, nullptr, 0, &beside));
  ASSERT_CUDA(cudaGraphAddMemFreeNode(&nodes[1], graph, nodes, 1, beside.dptr));
  EXPECT_NE(beside.dptr, scratch[0]);
  launch();
  launch();
  EXPECT_THAT(results.read(), ElementsAre(1, 2, 3));
}

TEST_F(Graphs, NoLaunchAndNoCallAfterItWaitsForALongGraph) {
  constexpr int kNodes = 2500;
  const Gate gate;
  ASSERT_CUDA(capture([&] {
    gate.close(stream);
    for (int node = 0; node < kNodes; ++node) addOne<<<1, 1, 0, stream>>>(value);
  }));
  ASSERT_CUDA(cudaGraphInstantiate(&executable, graph, 0));
  for (int round = 0; round < 2; ++round) {
    EXPECT_CUDA(cudaGraphLaunch(executable, stream));
    addOne<<<1, 1, 0, stream>>>(value);
  }
  gate.open();
  EXPECT_THAT(value.read(), Each(2 * (kNodes + 1)));
}

TEST_F(Graphs, BranchesRunSideBySideInAChildGraphToo) {
  constexpr int kBranches = 4;
  const DeviceArray<int> arrived(1);
  int* counter = arrived;
  int all = kBranches;
  void* arguments[] = {static_cast<void*>(&counter), &all};
  const cudaKernelNodeParams meeting{reinterpret_cast<void*>(meet), dim3(1), dim3(1), 0, arguments, nullptr};
  cudaGraph_t part = nullptr;
  ASSERT_CUDA(cudaGraphCreate(&part, 0));
  cudaGraphNode_t first = addDigit(graph, 1);
  std::vector<cudaGraphNode_t> branches(3);
  for (int index = 0; index < 2; ++index) {
    ASSERT_CUDA(cudaGraphAddKernelNode(&branches[2], part, nullptr, 0, &meeting));
    ASSERT_CUDA(cudaGraphAddKernelNode(&branches[index], graph, &first, index, &meeting));
  }
  ASSERT_CUDA(cudaGraphAddChildGraphNode(&branches[2], graph, &first, 1, part));
  addDigit(graph, 2, branches);
  EXPECT_EQ(launch(), 12);
  EXPECT_THAT(arrived.read(), Each(kBranches));
  EXPECT_CUDA(cudaGraphDestroy(part));
}

/// Each node comes a step later than the latest of its two sources, which are 0 until they have run.
__global__ void follow(int* steps, int self, int one, int other) { steps[self] = max(steps[one], steps[other]) + 1; }

TEST_F(Graphs, AWideTangleKeepsEveryEdgeAndItsPlaceInTheStream) {
  constexpr int kNodes = 300;
  const DeviceArray<int> steps(kNodes);
  int* memory = steps;
  std::vector<int> expected(kNodes);
  std::vector<cudaGraphNode_t> nodes(kNodes);
  expected[0] = 1;
  for (int self = 1; self < kNodes; ++self) {
    // Number 0 is the stream's earlier work.
    int one = self < 50 ? 0 : scramble(self) % self;
    int other = self < 50 ? 0 : scramble(self + kNodes) % self;
    std::vector<cudaGraphNode_t> after;
    if (one != 0) after.push_back(nodes[one]);
    if (other != 0 && other != one) after.push_back(nodes[other]);
    void* arguments[] = {static_cast<void*>(&memory), &self, &one, &other};
    const cudaKernelNodeParams parameters{reinterpret_cast<void*>(follow), dim3(1), dim3(1), 0, arguments, nullptr};
    ASSERT_CUDA(cudaGraphAddKernelNode(&nodes[self], graph, after.data(), after.size(), &parameters));
    expected[self] = std::max(expected[one], expected[other]) + 1;
  }
  ASSERT_CUDA(cudaGraphInstantiate(&executable, graph, 0));
  const DeviceArray<int> copy(kNodes);
  for (int round = 0; round < 2; ++round) {
    const Gate gate;
    gate.close(stream);
    EXPECT_CUDA(cudaMemsetAsync(steps, 0, steps.bytes(), stream));
    addOne<<<1, 1, 0, stream>>>(steps);
    EXPECT_CUDA(cudaGraphLaunch(executable, stream));
    EXPECT_CUDA(cudaMemcpyAsync(copy, steps, steps.bytes(), cudaMemcpyDeviceToDevice, stream));
    gate.open();
    EXPECT_EQ(copy.read(), expected);
  }
}

TEST_F(Graphs, EachNodeOfALargeCloneCanBeFoundAndRemoved) {
  std::vector<cudaGraphNode_t> nodes(5000);
  for (size_t index = 0; index < nodes.size(); ++index)
    ASSERT_CUDA(cudaGraphAddEmptyNode(&nodes[index], graph, &nodes[index - (index > 0)], index > 0));
  cudaGraph_t clone = nullptr;
  ASSERT_CUDA(cudaGraphClone(&clone, graph));
  for (cudaGraphNode_t node : nodes) {
    cudaGraphNode_t copy = nullptr;
    size_t count = 0;
    ASSERT_CUDA(cudaGraphNodeFindInClone(&copy, node, clone));
    ASSERT_CUDA(cudaGraphNodeGetDependentNodes(copy, nullptr, &count));
    ASSERT_EQ(count, node != nodes.back() ? 1U : 0U);
    ASSERT_CUDA(cudaGraphDestroyNode(copy));
  }
  cudaGraphNode_t gone = nullptr;
  EXPECT_FAILS(cudaGraphNodeFindInClone(&gone, nodes[0], clone), cudaErrorInvalidValue);
  EXPECT_CUDA(cudaGraphDestroy(clone));
}

TEST_F(Graphs, AnEventNodeCanBeWaitedForOutside) {
  cudaEvent_t event = nullptr;
  cudaGraphNode_t record = nullptr;
  cudaGraphNode_t node = addDigit(graph, 5);
  ASSERT_CUDA(cudaEventCreate(&event));
  ASSERT_CUDA(cudaGraphAddEventRecordNode(&record, graph, &node, 1, event));
  launch();
  float milliseconds = -1;
  EXPECT_CUDA(cudaEventSynchronize(event));
  EXPECT_CUDA(cudaEventElapsedTime(&milliseconds, event, event));
  EXPECT_EQ(milliseconds, 0);
  EXPECT_CUDA(cudaEventDestroy(event));
}

TEST_F(Graphs, AUserObjectsDestructorMayTakeALockThatTheCallerHolds) {
  static std::mutex mutex;
  static std::atomic<bool> destroyed;
  const auto destroy = [](void*) {
    const std::lock_guard lock(mutex);
    destroyed = true;
  };
  cudaUserObject_t object = nullptr;
  ASSERT_CUDA(cudaUserObjectCreate(&object, nullptr, destroy, 1, cudaUserObjectNoDestructorSync));
  {
    const std::lock_guard lock(mutex);
    destroyed = false;
    ASSERT_CUDA(cudaUserObjectRelease(object));
    EXPECT_FALSE(destroyed);
  }
  while (!destroyed) ASSERT_CUDA(cudaDeviceSynchronize());
}

TEST_F(Graphs, AUserObjectLivesAsLongAsAnExecutableOfItsGraph) {
  static std::atomic<int> destroyed;
  destroyed = 0;
  cudaUserObject_t object = nullptr;
  ASSERT_CUDA(cudaUserObjectCreate(&object, nullptr, [](void*) { ++destroyed; }, 1, cudaUserObjectNoDestructorSync));
  ASSERT_CUDA(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  launch();
  ASSERT_CUDA(cudaGraphDestroy(std::exchange(graph, nullptr)));
  EXPECT_EQ(destroyed, 0);
  ASSERT_CUDA(cudaGraphExecDestroy(std::exchange(executable, nullptr)));
  // CUDA runs the destructor on a thread of its own.
  while (destroyed == 0) ASSERT_CUDA(cudaDeviceSynchronize());
  EXPECT_EQ(destroyed, 1);
}

}  // namespace
