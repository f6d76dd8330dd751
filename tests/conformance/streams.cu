// Order between streams. A gate holds a stream back until the test opens it, so no order here depends on timing.

#include <thread>

#include "support.h"

namespace {

using testing::ElementsAre;

__global__ void waitUntilOpen(const volatile int* open) {
  while (*open == 0) __nanosleep(1000);
}

/// Appends a digit, so that the number shows the order of the launches.
__global__ void append(int* number, int digit) { *number = *number * 10 + digit; }

class Streams : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_CUDA(cudaMallocHost(&shared_, 2 * sizeof(int)));
    shared_[0] = shared_[1] = 0;
    ASSERT_CUDA(cudaStreamCreate(&blocking));
    ASSERT_CUDA(cudaStreamCreate(&otherBlocking));
    ASSERT_CUDA(cudaStreamCreateWithFlags(&independent, cudaStreamNonBlocking));
    ASSERT_CUDA(cudaEventCreate(&event));
    // Loading a kernel may wait for the device, which must not happen behind a closed gate.
    append<<<1, 1>>>(shared_ + 1, 0);
    ASSERT_CUDA(cudaDeviceSynchronize());
  }

  void TearDown() override {
    open();
    for (cudaStream_t stream : {blocking, otherBlocking, independent}) EXPECT_CUDA(cudaStreamDestroy(stream));
    EXPECT_CUDA(cudaEventDestroy(event));
    EXPECT_CUDA(cudaFreeHost(shared_));
  }

  void close(cudaStream_t stream) { waitUntilOpen<<<1, 1, 0, stream>>>(shared_); }
  void open() { *static_cast<volatile int*>(shared_) = 1; }
  void appendIn(cudaStream_t stream, int digit) { append<<<1, 1, 0, stream>>>(shared_ + 1, digit); }

  int numberWhenDone() {
    open();
    EXPECT_CUDA(cudaDeviceSynchronize());
    return shared_[1];
  }

  cudaStream_t blocking = nullptr;
  cudaStream_t otherBlocking = nullptr;
  cudaStream_t independent = nullptr;
  cudaEvent_t event = nullptr;

 private:
  int* shared_ = nullptr;
};

TEST_F(Streams, WorkIsAsynchronousAndInOrder) {
  close(blocking);
  for (const int digit : {1, 2, 3}) appendIn(blocking, digit);
  EXPECT_EQ(cudaStreamQuery(blocking), cudaErrorNotReady);
  EXPECT_EQ(numberWhenDone(), 123);
  EXPECT_CUDA(cudaStreamQuery(blocking));
}

TEST_F(Streams, TheDefaultStreamAndBlockingStreamsWaitForEachOther) {
  close(blocking);
  appendIn(blocking, 1);
  appendIn(nullptr, 2);
  appendIn(otherBlocking, 3);
  appendIn(cudaStreamLegacy, 4);
  appendIn(cudaStreamPerThread, 5);
  EXPECT_EQ(numberWhenDone(), 12345);
}

TEST_F(Streams, TwoBlockingStreamsDoNotWaitForEachOther) {
  close(blocking);
  appendIn(blocking, 2);
  appendIn(otherBlocking, 1);
  ASSERT_CUDA(cudaStreamSynchronize(otherBlocking));
  EXPECT_EQ(numberWhenDone(), 12);
}

TEST_F(Streams, ANonBlockingStreamDoesNotWaitForTheDefaultStream) {
  close(nullptr);
  appendIn(nullptr, 2);
  appendIn(independent, 1);
  ASSERT_CUDA(cudaStreamSynchronize(independent));
  EXPECT_EQ(numberWhenDone(), 12);
}

TEST_F(Streams, TheDefaultStreamDoesNotWaitForANonBlockingStream) {
  close(independent);
  appendIn(independent, 2);
  appendIn(nullptr, 1);
  ASSERT_CUDA(cudaStreamSynchronize(nullptr));
  EXPECT_EQ(numberWhenDone(), 12);
}

TEST_F(Streams, AWaitIsForTheRecordThatWasLatestAtTheTime) {
  close(blocking);
  appendIn(blocking, 1);
  ASSERT_CUDA(cudaEventRecord(event, blocking));
  EXPECT_EQ(cudaEventQuery(event), cudaErrorNotReady);
  ASSERT_CUDA(cudaStreamWaitEvent(independent, event));
  appendIn(independent, 2);
  ASSERT_CUDA(cudaEventRecord(event, otherBlocking));
  ASSERT_CUDA(cudaEventSynchronize(event));
  EXPECT_EQ(cudaStreamQuery(independent), cudaErrorNotReady);
  EXPECT_EQ(numberWhenDone(), 12);
}

TEST_F(Streams, WorkOutlivesItsDestroyedStreamAndEvent) {
  cudaStream_t doomed = nullptr;
  cudaEvent_t doomedEvent = nullptr;
  ASSERT_CUDA(cudaStreamCreate(&doomed));
  ASSERT_CUDA(cudaEventCreate(&doomedEvent));
  close(doomed);
  appendIn(doomed, 1);
  ASSERT_CUDA(cudaEventRecord(doomedEvent, doomed));
  ASSERT_CUDA(cudaStreamWaitEvent(independent, doomedEvent));
  ASSERT_CUDA(cudaStreamDestroy(doomed));
  ASSERT_CUDA(cudaEventDestroy(doomedEvent));
  appendIn(independent, 2);
  EXPECT_EQ(numberWhenDone(), 12);
}

TEST_F(Streams, APriorityIsClampedKeptAndChangesNoOrder) {
  int least = 0;
  int greatest = 0;
  ASSERT_CUDA(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  EXPECT_LT(greatest, least);
  close(nullptr);
  int digit = 0;
  for (const auto& [wanted, given] : {std::pair(-100, greatest), std::pair(-1, -1), std::pair(100, least)}) {
    cudaStream_t stream = nullptr;
    int priority = 7;
    ASSERT_CUDA(cudaStreamCreateWithPriority(&stream, cudaStreamDefault, wanted));
    ASSERT_CUDA(cudaStreamCopyAttributes(independent, stream));
    ASSERT_CUDA(cudaStreamGetPriority(independent, &priority));
    EXPECT_EQ(priority, given);
    appendIn(stream, ++digit);
    appendIn(nullptr, ++digit);
    EXPECT_CUDA(cudaStreamDestroy(stream));
  }
  EXPECT_EQ(numberWhenDone(), 123456);
}

TEST_F(Streams, EachWayOfWaitingWaits) {
  for (const unsigned flags : {cudaDeviceScheduleSpin, cudaDeviceScheduleYield, cudaDeviceScheduleBlockingSync, 0}) {
    ASSERT_CUDA(cudaSetDeviceFlags(flags));
    ASSERT_CUDA(cudaLaunchHostFunc(blocking, [](void*) { std::this_thread::yield(); }, nullptr));
    appendIn(blocking, 1);
    ASSERT_CUDA(cudaStreamSynchronize(blocking));
    EXPECT_CUDA(cudaStreamQuery(blocking));
  }
  EXPECT_EQ(numberWhenDone(), 1111);
}

TEST_F(Streams, WithSyncMemopsAFillOfDeviceMemoryIsWaitedFor) {
  const DeviceArray<int> number(1);
  ASSERT_CUDA(cudaSetDeviceFlags(cudaDeviceSyncMemops));
  ASSERT_CUDA(
      cudaLaunchHostFunc(nullptr, [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(20)); }, nullptr));
  ASSERT_CUDA(cudaMemset(number, 1, sizeof(int)));
  EXPECT_CUDA(cudaStreamQuery(nullptr));
  ASSERT_CUDA(cudaSetDeviceFlags(0));
}

/// More than a GPU has queues.
constexpr int kManyStreams = 40;

std::vector<cudaStream_t> createManyStreams() {
  return tabulate(kManyStreams, [](int) {
    cudaStream_t stream = nullptr;
    EXPECT_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
  });
}

TEST_F(Streams, ManyThatAreHeldBackDoNotHoldBackAnother) {
  const DeviceArray<int> numbers(kManyStreams);
  ASSERT_CUDA(cudaDeviceSynchronize());
  close(blocking);
  ASSERT_CUDA(cudaEventRecord(event, blocking));
  const std::vector<cudaStream_t> streams = createManyStreams();
  for (int index = 0; index < kManyStreams; ++index) {
    append<<<1, 1, 0, streams[index]>>>(numbers + index, 1);
    ASSERT_CUDA(cudaStreamWaitEvent(streams[index], event));
    append<<<1, 1, 0, streams[index]>>>(numbers + index, 2);
    ASSERT_CUDA(cudaLaunchHostFunc(streams[index], [](void*) {}, nullptr));
    append<<<1, 1, 0, streams[index]>>>(numbers + index, 3);
  }
  for (const int digit : {4, 5, 6}) appendIn(independent, digit);
  ASSERT_CUDA(cudaStreamSynchronize(independent));
  for (cudaStream_t stream : streams) EXPECT_EQ(cudaStreamQuery(stream), cudaErrorNotReady);
  EXPECT_EQ(numberWhenDone(), 456);
  EXPECT_THAT(numbers.read(), testing::Each(123));
  for (cudaStream_t stream : streams) EXPECT_CUDA(cudaStreamDestroy(stream));
}

__global__ void mixIn(unsigned* state, unsigned value) { *state = scramble(*state + value); }

TEST_F(Streams, AChainOfEventsOrdersThousandsOfLaunchesAcrossMany) {
  const DeviceArray<unsigned> state(1);
  ASSERT_CUDA(cudaDeviceSynchronize());
  const std::vector<cudaStream_t> streams = createManyStreams();
  unsigned expected = 0;
  for (unsigned link = 0; link < 300; ++link) {
    cudaStream_t stream = streams[scramble(link) % kManyStreams];
    ASSERT_CUDA(cudaStreamWaitEvent(stream, event));
    for (unsigned launch = 0; launch < (link == 150 ? 5000 : 3); ++launch) {
      mixIn<<<1, 1, 0, stream>>>(state, launch);
      expected = scramble(expected + launch);
    }
    ASSERT_CUDA(cudaEventRecord(event, stream));
  }
  ASSERT_CUDA(cudaEventSynchronize(event));
  EXPECT_EQ(state.read()[0], expected);
  for (cudaStream_t stream : streams) EXPECT_CUDA(cudaStreamDestroy(stream));
}

TEST_F(Streams, CallbacksRunInOrderOnAnotherThread) {
  struct Calls {
    std::vector<int> order;
    std::thread::id thread;
  } calls;
  close(blocking);
  ASSERT_CUDA(cudaLaunchHostFunc(blocking, [](void* data) { static_cast<Calls*>(data)->order.push_back(1); }, &calls));
  const cudaStreamCallback_t second = [](cudaStream_t, cudaError_t status, void* data) {
    static_cast<Calls*>(data)->order.push_back(2 + status);
    static_cast<Calls*>(data)->thread = std::this_thread::get_id();
  };
  ASSERT_CUDA(cudaStreamAddCallback(blocking, second, &calls, 0));
  EXPECT_TRUE(calls.order.empty());
  numberWhenDone();
  EXPECT_THAT(calls.order, ElementsAre(1, 2));
  EXPECT_NE(calls.thread, std::this_thread::get_id());
}

TEST_F(Streams, ElapsedTimeNeedsTwoFinishedTimingEvents) {
  cudaEvent_t end = nullptr;
  cudaEvent_t untimed = nullptr;
  float milliseconds = -1;
  ASSERT_CUDA(cudaEventCreate(&end));
  ASSERT_CUDA(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  EXPECT_CUDA(cudaEventQuery(end));
  ASSERT_CUDA(cudaEventRecord(event, blocking));
  ASSERT_CUDA(cudaEventRecord(untimed, blocking));
  ASSERT_CUDA(cudaStreamSynchronize(blocking));
  EXPECT_FAILS(cudaEventElapsedTime(&milliseconds, event, end), cudaErrorInvalidResourceHandle);
  EXPECT_FAILS(cudaEventElapsedTime(&milliseconds, event, untimed), cudaErrorInvalidResourceHandle);

  close(blocking);
  ASSERT_CUDA(cudaEventRecord(end, blocking));
  EXPECT_EQ(cudaEventElapsedTime(&milliseconds, event, end), cudaErrorNotReady);
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  numberWhenDone();
  ASSERT_CUDA(cudaEventElapsedTime(&milliseconds, event, end));
  EXPECT_GE(milliseconds, 19);
  EXPECT_CUDA(cudaEventDestroy(end));
  EXPECT_CUDA(cudaEventDestroy(untimed));
}

__global__ void addTo(int* values, int amount) { values[threadInGrid()] += amount; }

void workInOwnStream(int amount) {
  for (int round = 0; round < 20; ++round) {
    cudaStream_t stream = nullptr;
    cudaEvent_t done = nullptr;
    ASSERT_CUDA(cudaStreamCreateWithFlags(&stream, round % 2));
    ASSERT_CUDA(cudaEventCreate(&done));
    const DeviceArray<int> values(512, round);
    for (int launch = 0; launch < 5; ++launch) addTo<<<8, 64, 0, stream>>>(values, amount);
    ASSERT_CUDA(cudaEventRecord(done, stream));
    ASSERT_CUDA(cudaStreamWaitEvent(nullptr, done));
    ASSERT_CUDA(cudaStreamDestroy(stream));
    ASSERT_CUDA(cudaEventDestroy(done));
    ASSERT_THAT(values.read(), testing::Each(round + 5 * amount));
  }
}

TEST(HostThreads, ManyCanUseTheRuntimeAtOnce) {
  std::vector<std::thread> threads = tabulate(8, [](int i) { return std::thread(workInOwnStream, i); });
  for (std::thread& thread : threads) thread.join();
}

}  // namespace
