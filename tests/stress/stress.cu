// Sixteen threads use streams, events, graphs, allocations and OpenGL at once, and check all that they compute.
// VERNIER_TEST_SEED and VERNIER_TEST_ROUNDS choose another or a longer run.

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <cuda_gl_interop.h>

#include <array>
#include <atomic>
#include <random>
#include <thread>

#include "tests/conformance/support.h"

namespace {

constexpr int kThreads = 16;
constexpr int kValues = 300;
constexpr size_t kBytes = kValues * sizeof(int);

__global__ void add(int* values, int amount) {
  if (threadInGrid() < kValues) values[threadInGrid()] += amount;
}

unsigned fromEnvironment(const char* name, unsigned usual) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::stoul(value) : usual;
}

/// What all threads use together.
struct Common {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;
  DeviceArray<int> counts{kValues};
  std::atomic<int> launches = 0;
};

/// Each step leaves work in the thread's stream that adds 1 to its values.
class Worker {
 public:
  Worker(Common& common, unsigned seed) : common_(common), random_(seed) {}

  void run(unsigned rounds) {
    eglBindAPI(EGL_OPENGL_API);
    EGLContext context = eglCreateContext(common_.display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, nullptr);
    ASSERT_TRUE(eglMakeCurrent(common_.display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    stream_ = newStream();
    ASSERT_CUDA(cudaMalloc(&values_, kBytes));
    ASSERT_CUDA(cudaMemsetAsync(values_, 0, kBytes, stream_));
    constexpr std::array kSteps{&Worker::onAnotherStream,   &Worker::inAGraph,   &Worker::inPooledMemory,
                                &Worker::inAllocatedMemory, &Worker::inGlMemory, &Worker::besideTheOthers};
    for (unsigned round = 0; round < rounds; ++round) (this->*kSteps[random_() % kSteps.size()])();

    std::vector<int> results(kValues);
    EXPECT_CUDA(cudaMemcpyAsync(results.data(), values_, kBytes, cudaMemcpyDeviceToHost, stream_));
    EXPECT_CUDA(cudaStreamSynchronize(stream_));
    EXPECT_THAT(results, testing::Each(rounds));
    EXPECT_CUDA(cudaFree(values_));
    EXPECT_CUDA(cudaStreamDestroy(stream_));
    eglMakeCurrent(common_.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(common_.display, context);
  }

 private:
  static cudaStream_t newStream() {
    cudaStream_t stream = nullptr;
    EXPECT_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
  }

  static void addOne(int* values, cudaStream_t stream) {
    add<<<5, 64, 0, stream>>>(values, 1);
    EXPECT_CUDA(cudaGetLastError());
  }

  static void order(cudaStream_t first, cudaStream_t second) {
    cudaEvent_t event = nullptr;
    EXPECT_CUDA(cudaEventCreate(&event));
    EXPECT_CUDA(cudaEventRecord(event, first));
    EXPECT_CUDA(cudaStreamWaitEvent(second, event));
    EXPECT_CUDA(cudaEventDestroy(event));
  }

  void addOneIn(void* other) {
    EXPECT_CUDA(cudaMemcpyAsync(other, values_, kBytes, cudaMemcpyDefault, stream_));
    addOne(static_cast<int*>(other), stream_);
    EXPECT_CUDA(cudaMemcpyAsync(values_, other, kBytes, cudaMemcpyDefault, stream_));
  }

  void onAnotherStream() {
    cudaStream_t other = newStream();
    order(stream_, other);
    addOne(values_, other);
    order(other, stream_);
    EXPECT_CUDA(cudaStreamDestroy(other));
  }

  void inAGraph() {
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    EXPECT_CUDA(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeThreadLocal));
    onAnotherStream();
    EXPECT_CUDA(cudaStreamEndCapture(stream_, &graph));
    EXPECT_CUDA(cudaGraphInstantiate(&executable, graph));
    EXPECT_CUDA(cudaGraphDestroy(graph));
    EXPECT_CUDA(cudaGraphLaunch(executable, stream_));
    EXPECT_CUDA(cudaGraphExecDestroy(executable));
  }

  void inPooledMemory() {
    void* memory = nullptr;
    ASSERT_CUDA(cudaMallocAsync(&memory, kBytes + random_() % 100000, stream_));
    addOneIn(memory);
    EXPECT_CUDA(cudaFreeAsync(memory, stream_));
  }

  void inAllocatedMemory() {
    void* memory = nullptr;
    const size_t bytes = kBytes + random_() % 300000;
    const unsigned kind = random_() % 3;
    ASSERT_CUDA(kind == 0 ? cudaMalloc(&memory, bytes)
                          : (kind == 1 ? cudaMallocManaged(&memory, bytes) : cudaMallocHost(&memory, bytes)));
    addOneIn(memory);
    EXPECT_CUDA(kind == 2 ? cudaFreeHost(memory) : cudaFree(memory));
  }

  void inGlMemory() {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, kBytes, nullptr, GL_DYNAMIC_DRAW);
    cudaGraphicsResource_t resource = nullptr;
    void* memory = nullptr;
    size_t bytes = 0;
    ASSERT_CUDA(cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsNone));
    ASSERT_CUDA(cudaGraphicsMapResources(1, &resource, stream_));
    ASSERT_CUDA(cudaGraphicsResourceGetMappedPointer(&memory, &bytes, resource));
    addOneIn(memory);
    EXPECT_CUDA(cudaGraphicsUnmapResources(1, &resource, stream_));
    EXPECT_CUDA(cudaGraphicsUnregisterResource(resource));
    glDeleteBuffers(1, &buffer);
  }

  void besideTheOthers() {
    addOne(common_.counts, common_.stream);
    ++common_.launches;
    EXPECT_CUDA(cudaEventRecord(common_.event, common_.stream));
    EXPECT_CUDA(random_() % 2 == 0 ? cudaEventSynchronize(common_.event) : cudaStreamWaitEvent(stream_, common_.event));
    EXPECT_CUDA(cudaLaunchHostFunc(stream_, [](void*) { std::this_thread::yield(); }, nullptr));
    addOne(values_, stream_);
  }

  Common& common_;
  std::mt19937 random_;
  cudaStream_t stream_ = nullptr;
  int* values_ = nullptr;
};

TEST(Stress, SixteenThreadsGetRightResults) {
  Common common;
  ASSERT_TRUE(eglInitialize(common.display, nullptr, nullptr));
  ASSERT_CUDA(cudaStreamCreate(&common.stream));
  ASSERT_CUDA(cudaEventCreate(&common.event));
  const unsigned seed = fromEnvironment("VERNIER_TEST_SEED", 1);
  const unsigned rounds = fromEnvironment("VERNIER_TEST_ROUNDS", 40);
  std::array<std::thread, kThreads> threads;
  for (unsigned index = 0; index < kThreads; ++index)
    threads[index] = std::thread([&, index] { Worker(common, seed * kThreads + index).run(rounds); });
  for (std::thread& thread : threads) thread.join();
  EXPECT_THAT(common.counts.read(), testing::Each(common.launches.load()));
  EXPECT_CUDA(cudaEventDestroy(common.event));
  EXPECT_CUDA(cudaStreamDestroy(common.stream));
}

}  // namespace
