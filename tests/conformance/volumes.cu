// Copies and fills of three dimensions, between every kind of memory.

#include <algorithm>
#include <random>

#include "support.h"

namespace {

using testing::ElementsAre;

enum class Kind : uint8_t { Pageable, Pinned, Registered, Managed, Device };
constexpr Kind kKinds[] = {Kind::Pageable, Kind::Pinned, Kind::Registered, Kind::Managed, Kind::Device};

/// Pitched memory, and what it should hold.
class Volume {
 public:
  Volume(Kind kind, cudaExtent size, unsigned seed)
      : kind_(kind), size_(size), expected_(size.width * size.height * size.depth) {
    for (size_t index = 0; index < expected_.size(); ++index)
      expected_[index] = static_cast<char>(scramble(seed + index));
    if (kind == Kind::Pinned) EXPECT_CUDA(cudaMallocHost(&data_, expected_.size()));
    if (kind == Kind::Managed) EXPECT_CUDA(cudaMallocManaged(&data_, expected_.size()));
    if (kind == Kind::Device) EXPECT_CUDA(cudaMalloc(&data_, expected_.size()));
    if (data_ == nullptr) {
      ordinary_.resize(expected_.size());
      data_ = ordinary_.data();
    }
    if (kind == Kind::Registered) EXPECT_CUDA(cudaHostRegister(data_, expected_.size(), 0));
    EXPECT_CUDA(cudaMemcpy(data_, expected_.data(), expected_.size(), cudaMemcpyDefault));
  }
  Volume(const Volume&) = delete;
  Volume& operator=(const Volume&) = delete;

  ~Volume() {
    if (kind_ == Kind::Registered) EXPECT_CUDA(cudaHostUnregister(data_));
    if (ordinary_.empty()) EXPECT_CUDA(kind_ == Kind::Pinned ? cudaFreeHost(data_) : cudaFree(data_));
  }

  cudaPitchedPtr pitched() const { return make_cudaPitchedPtr(data_, size_.width, size_.width, size_.height); }
  char* expectedRow(cudaPos origin, size_t row, size_t slice) {
    return &expected_[((origin.z + slice) * size_.height + origin.y + row) * size_.width + origin.x];
  }

  bool isAsExpected() const {
    std::vector<char> actual(expected_.size());
    EXPECT_CUDA(cudaMemcpy(actual.data(), data_, actual.size(), cudaMemcpyDefault));
    return actual == expected_;
  }

 private:
  Kind kind_;
  cudaExtent size_;
  std::vector<char> expected_;
  std::vector<char> ordinary_;
  char* data_ = nullptr;
};

/// Each end has a margin of up to `margin` on every side.
void expectCopyWorks(Kind toKind, Kind fromKind, cudaExtent box, unsigned margin, std::mt19937& random) {
  const auto some = [&] { return random() % (margin + 1); };
  const auto around = [&](cudaPos at) {
    return make_cudaExtent(at.x + box.width + some(), at.y + box.height + some(), at.z + box.depth);
  };
  cudaMemcpy3DParms copy{};
  copy.dstPos = {some(), some(), some() / 2};
  copy.srcPos = {some(), some(), some() / 2};
  Volume to(toKind, around(copy.dstPos), random());
  Volume from(fromKind, around(copy.srcPos), random());
  copy.dstPtr = to.pitched();
  copy.srcPtr = from.pitched();
  copy.extent = box;
  copy.kind = cudaMemcpyDefault;
  ASSERT_CUDA(random() % 2 == 0 ? cudaMemcpy3D(&copy) : cudaMemcpy3DAsync(&copy));
  for (size_t slice = 0; slice < box.depth; ++slice) {
    for (size_t row = 0; row < box.height; ++row)
      std::copy_n(from.expectedRow(copy.srcPos, row, slice), box.width, to.expectedRow(copy.dstPos, row, slice));
  }
  EXPECT_TRUE(to.isAsExpected()) << box.width << "x" << box.height << "x" << box.depth << " from kind "
                                 << static_cast<int>(fromKind) << " to " << static_cast<int>(toKind);
}

TEST(Volumes, ABoxOfAnyShapeGoesBetweenAnyTwoKindsOfMemory) {
  std::mt19937 random(1);
  for (const Kind to : kKinds) {
    for (const Kind from : kKinds) {
      for (const unsigned margin : {0, 3, 3})
        expectCopyWorks(to, from, {random() % 70 + 1, random() % 9 + 1, random() % 4 + 1}, margin, random);
    }
  }
}

TEST(Volumes, SoDoesOneOfSeveralMegabytes) {
  std::mt19937 random(2);
  for (const cudaExtent box : {cudaExtent{2500001, 1, 1}, {1300003, 2, 1}, {5003, 301, 2}, {301, 203, 41}}) {
    for (const Kind host : {Kind::Pageable, Kind::Registered}) {
      expectCopyWorks(Kind::Device, host, box, box.height > 1 ? 1 : 0, random);
      expectCopyWorks(host, Kind::Device, box, box.height > 1 ? 1 : 0, random);
    }
  }
}

TEST(Volumes, AFillLeavesTheMarginsAlone) {
  for (const Kind kind : {Kind::Device, Kind::Managed}) {
    Volume volume(kind, {41, 7, 3}, 0);
    ASSERT_CUDA(cudaMemset3D(volume.pitched(), 'a', {37, 5, 3}));
    ASSERT_CUDA(cudaMemset3DAsync(volume.pitched(), 'b', {41, 7, 1}));
    for (size_t row = 0; row < 15; ++row) std::fill_n(volume.expectedRow({}, row % 5, row / 5), 37, 'a');
    std::fill_n(volume.expectedRow({}, 0, 0), 41 * 7, 'b');
    EXPECT_TRUE(volume.isAsExpected());
  }
}

TEST(Volumes, AnAllocationHasRoomForEverySlice) {
  cudaPitchedPtr memory{};
  ASSERT_CUDA(cudaMalloc3D(&memory, make_cudaExtent(100, 3, 5)));
  EXPECT_GE(memory.pitch, 100U);
  EXPECT_EQ(memory.xsize, 100U);
  EXPECT_EQ(memory.ysize, 3U);
  EXPECT_CUDA(cudaMemset3D(memory, 0, {memory.pitch, 3, 5}));
  EXPECT_CUDA(cudaFree(memory.ptr));
}

TEST(Volumes, WithAnArrayTheWidthCountsTexels) {
  cudaArray_t array = nullptr;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<int>();
  ASSERT_CUDA(cudaMallocArray(&array, &format, 3, 2));
  std::vector<int> texels{1, 2, 3, 4, 5, 6};
  ASSERT_CUDA(cudaMemcpy2DToArray(array, 0, 0, texels.data(), 12, 12, 2, cudaMemcpyHostToDevice));
  cudaMemcpy3DParms copy{};
  copy.srcArray = array;
  copy.srcPos = make_cudaPos(1, 1, 0);
  copy.dstPtr = make_cudaPitchedPtr(texels.data(), 12, 3, 2);
  copy.extent = {2, 1, 1};
  copy.kind = cudaMemcpyDeviceToHost;
  ASSERT_CUDA(cudaMemcpy3D(&copy));
  EXPECT_THAT(texels, ElementsAre(5, 6, 3, 4, 5, 6));
  copy.extent.width = 3;
  EXPECT_FAILS(cudaMemcpy3D(&copy), cudaErrorInvalidValue);
  EXPECT_CUDA(cudaFreeArray(array));
}

TEST(Volumes, ABoxThatDoesNotFitChangesNothing) {
  const Volume to(Kind::Device, {8, 4, 2}, 0);
  const Volume from(Kind::Pageable, {16, 8, 4}, 1);
  cudaMemcpy3DParms copy{};
  copy.srcPtr = from.pitched();
  copy.extent = {8, 4, 2};
  copy.kind = cudaMemcpyHostToDevice;
  EXPECT_FAILS(cudaMemcpy3D(&copy), cudaErrorInvalidValue);
  copy.dstPtr = to.pitched();
  for (const cudaExtent box : {cudaExtent{9, 1, 1}, {1, 5, 2}, {8, 4, 3}}) {
    copy.extent = box;
    EXPECT_NE(cudaMemcpy3D(&copy), cudaSuccess);
    EXPECT_NE(cudaGetLastError(), cudaSuccess);
  }
  copy.extent = {8, 4, 0};
  EXPECT_CUDA(cudaMemcpy3D(&copy));
  EXPECT_TRUE(to.isAsExpected());
}

TEST(Volumes, SlicesOfOneRowStillNeedAPitch) {
  const DeviceArray<char> memory(32);
  EXPECT_NE(cudaMemset3D(make_cudaPitchedPtr(memory, 0, 0, 0), 0, make_cudaExtent(16, 1, 2)), cudaSuccess);
  EXPECT_NE(cudaGetLastError(), cudaSuccess);
}

}  // namespace
