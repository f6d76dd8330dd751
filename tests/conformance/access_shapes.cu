// Fields of structs, pixels, rows and local arrays give the same results as in a plain loop, however a device groups
// the accesses: with idle threads, at the ends of memory, and where pointers overlap.

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "support.h"

namespace {

constexpr size_t kPageBytes = 4096;
constexpr size_t kRoomBytes = 16 * kPageBytes;

/// Memory for the device between two pages that cannot be used, and a copy of it for the host.
class Room {
 public:
  Room() : expected_(tabulate(kRoomBytes, [](int index) { return char(scramble(index)); })) {
    pages_ =
        static_cast<char*>(mmap(nullptr, kRoomBytes + 2 * kPageBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(host(), kRoomBytes, PROT_READ | PROT_WRITE);
    std::ranges::copy(expected_, host());
    EXPECT_CUDA(cudaHostRegister(host(), kRoomBytes, cudaHostRegisterMapped));
    EXPECT_CUDA(cudaHostGetDevicePointer(&device_, host(), 0));
  }
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;
  ~Room() {
    EXPECT_CUDA(cudaHostUnregister(host()));
    munmap(pages_, kRoomBytes + 2 * kPageBytes);
  }

  char* onDevice() const { return device_; }
  char* onHost() { return expected_.data(); }
  bool sidesAgree() const { return std::ranges::equal(expected_, std::string_view(host(), kRoomBytes)); }

 private:
  char* host() const { return pages_ + kPageBytes; }

  std::vector<char> expected_;
  char* pages_;
  char* device_ = nullptr;
};

/// With `idles`, a third of the threads do nothing.
__host__ __device__ bool works(int item, int count, bool idles) {
  return item < count && (!idles || scramble(item) % 3 != 0);
}

template <typename Work, typename T>
__global__ void runItems(const T* in, T* out, int count, int size, bool idles) {
  if (const int item = threadInGrid(); works(item, count, idles)) Work::run(in, out, item, count, size);
}

/// Each item has `size` elements of the input and of the output. Those lie at the two ends of the room, or else are the
/// same elements.
template <typename Work, typename T>
void expectAsInALoop(int size) {
  constexpr int kCount = 139;
  const size_t last = kRoomBytes - kCount * size * sizeof(T);
  for (const auto& [in, out] : {std::pair<size_t, size_t>{0, last}, {last, 0}, {last, last}}) {
    for (const bool idles : {false, true}) {
      Room room;
      const auto at = [](char* start, size_t offset) { return reinterpret_cast<T*>(start + offset); };
      runItems<Work><<<2, 100>>>(at(room.onDevice(), in), at(room.onDevice(), out), kCount, size, idles);
      for (int item = 0; item < kCount; ++item) {
        if (works(item, kCount, idles)) Work::run(at(room.onHost(), in), at(room.onHost(), out), item, kCount, size);
      }
      ASSERT_CUDA(cudaDeviceSynchronize());
      EXPECT_TRUE(room.sidesAgree()) << sizeof(T) << " bytes, size " << size << ", " << in << " to " << out << ", "
                                     << idles;
    }
  }
}

/// Takes turns to load and to store, so that in place each field sees the new value of the one before.
template <typename Index, int kSize, int kSkipped = -1>
struct Fields {
  template <typename T>
  __host__ __device__ static void run(const T* in, T* out, Index item, int /*count*/, int /*size*/) {
#pragma unroll
    for (int field = 0; field < kSize; ++field) {
      if (field != kSkipped) out[kSize * item + field] = 3 * in[kSize * item + (field + kSize - 1) % kSize] + field;
    }
  }
};

TEST(AccessShapes, FieldsAreMovedWithoutTouchingTheirNeighbours) {
  expectAsInALoop<Fields<int, 3>, uint8_t>(3);
  expectAsInALoop<Fields<unsigned, 4, 3>, uint8_t>(4);
  expectAsInALoop<Fields<unsigned, 3>, uint32_t>(3);
  expectAsInALoop<Fields<int, 7, 2>, uint16_t>(7);
}

/// Reads the whole of another item's record first.
template <typename T, int kSize>
struct Records {
  struct Record {
    T fields[kSize];
  };
  __host__ __device__ static void run(const T* in, T* out, int item, int count, int /*size*/) {
    const Record read = reinterpret_cast<const Record*>(in)[in == out ? item : scramble(item) % count];
    Record written;
    for (int field = 0; field < kSize; ++field) written.fields[field] = read.fields[kSize - 1 - field] + field;
    reinterpret_cast<Record*>(out)[item] = written;
  }
};

/// Changes two fields, and only copies the others.
template <typename T, int kOthers>
struct PartlyChanged {
  struct Record {
    T first, second, others[kOthers];
  };
  __host__ __device__ static void run(const T* in, T* out, int item, int /*count*/, int /*size*/) {
    Record record = reinterpret_cast<const Record*>(in)[item];
    record.first += record.second *= 3;
    reinterpret_cast<Record*>(out)[item] = record;
  }
};

TEST(AccessShapes, RecordsAreGatheredWhole) {
  expectAsInALoop<PartlyChanged<uint32_t, 2>, uint32_t>(4);
  expectAsInALoop<PartlyChanged<uint64_t, 4>, uint64_t>(6);
  expectAsInALoop<Records<uint32_t, 7>, uint32_t>(7);
  expectAsInALoop<Records<uint64_t, 5>, uint64_t>(5);
  expectAsInALoop<Records<uint8_t, 3>, uint8_t>(3);
}

struct RowSum {
  template <typename T>
  __host__ __device__ static void run(const T* in, T* out, int item, int /*count*/, int size) {
    for (int column = 0; column < size; ++column)
      out[item * size + size / 2] += in[item * size + column] * (column + 1);
  }
};

struct RowScanFromEnd {
  template <typename T>
  __host__ __device__ static void run(const T* in, T* out, unsigned item, int /*count*/, unsigned size) {
    T sum = 0;
    for (unsigned column = 0; column < size; ++column)
      out[item * size + column] = sum += in[item * size + size - 1 - column];
  }
};

struct RowRecurrence {
  __host__ __device__ static void run(const uint32_t* in, uint32_t* out, int item, int /*count*/, int size) {
    for (int column = 1; column < size; ++column)
      out[item * size + column] = 3 * out[item * size + column - 1] + in[item * size + column];
  }
};

struct RowBelowItsLargest {
  __host__ __device__ static void run(const uint32_t* in, uint32_t* out, int item, int /*count*/, int size) {
    uint32_t largest = 0;
    for (int column = 0; column < size; ++column) largest = max(largest, in[item * size + column]);
    for (int column = 0; column < size; ++column) out[item * size + column] = largest - in[item * size + column];
  }
};

TEST(AccessShapes, ARowForEachThreadMayHaveAnyLengthAndHoldItsOwnResult) {
  for (const int size : {1, 4, 8, 23}) {
    expectAsInALoop<RowRecurrence, uint32_t>(size);
    expectAsInALoop<RowBelowItsLargest, uint32_t>(size);
    expectAsInALoop<RowSum, uint32_t>(size);
    expectAsInALoop<RowSum, uint64_t>(size);
    expectAsInALoop<RowScanFromEnd, uint32_t>(size);
    expectAsInALoop<RowScanFromEnd, uint8_t>(size);
  }
}

template <int kSize>
struct Sorted {
  template <typename T>
  __host__ __device__ static void run(const T* in, T* out, int item, int /*count*/, int size) {
    T sorted[kSize];
    for (int count = 0; count < size; ++count) {
      const T next = in[item * size + count];
      int place = count;
      for (; place > 0 && sorted[place - 1] > next; --place) sorted[place] = sorted[place - 1];
      sorted[place] = next;
    }
    for (int place = 0; place < size; ++place) out[item * size + place] = sorted[sorted[place] % size];
  }
};

TEST(AccessShapes, EachThreadIndexesItsOwnLocalArray) {
  expectAsInALoop<Sorted<9>, uint8_t>(9);
  expectAsInALoop<Sorted<20>, uint32_t>(20);
}

struct RaggedSum {
  __host__ __device__ static void run(const uint32_t* in, uint32_t* out, int item, int count, int size) {
    uint32_t sum = 0;
    const int start = item * size;
    for (int entry = start; entry < start + int(in[start] % size); ++entry)
      sum += in[start + in[entry] % 4] * in[start + size - 1 - (entry & 3)];
    out[start] = sum + count;
  }
};

TEST(AccessShapes, RowsMayDifferInLength) { expectAsInALoop<RaggedSum, uint32_t>(13); }

__global__ void readPairs(const uint8_t* bytes, unsigned start, unsigned step, unsigned* out) {
  const unsigned index = start + threadInGrid() * step;
  out[threadInGrid()] = bytes[index] + 256 * bytes[index + 1];
}

TEST(AccessShapes, NeighboursAreFarApartWhereAnIndexWraps) {
  int takesHostPointers = 0;
  ASSERT_CUDA(cudaDeviceGetAttribute(&takesHostPointers, cudaDevAttrCanUseHostPointerForRegisteredMem, 0));
  if (takesHostPointers == 0) GTEST_SKIP() << "two pieces of memory cannot be placed 4 GiB apart";
  constexpr size_t kWrap = size_t{1} << 32;
  auto* bytes = static_cast<uint8_t*>(mmap(nullptr, kWrap + kPageBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_NE(bytes, MAP_FAILED);
  const std::array ends{bytes, bytes + kWrap - kPageBytes};
  for (uint8_t* end : ends) {
    mprotect(end, kPageBytes, PROT_READ | PROT_WRITE);
    ASSERT_CUDA(cudaHostRegister(end, kPageBytes, cudaHostRegisterDefault));
  }
  bytes[0] = 1;
  bytes[kWrap - 1] = 2;
  const DeviceArray<unsigned> out(32);
  readPairs<<<1, 32>>>(bytes, UINT32_MAX - 5 * 7, 7, out);
  EXPECT_EQ(out.read(), tabulate(32, [](int thread) { return thread == 5 ? 0x102U : 0U; }));
  for (uint8_t* end : ends) EXPECT_CUDA(cudaHostUnregister(end));
  munmap(bytes, kWrap + kPageBytes);
}

}  // namespace
