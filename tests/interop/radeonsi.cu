// Mesa's real radeonsi, over a kernel driver that runs nothing, beside two simulated GPUs. GL is on the second.

#include <cuda_egl_interop.h>
#include <unistd.h>

#include "tests/amdsim/tiling.h"
#include "tests/interop/gl_images.h"

namespace {

constexpr int kWidth = 301;
constexpr int kHeight = 263;

class Radeonsi : public testing::Test {
 protected:
  void SetUp() override {
    if (std::getenv("AMDGPU_GPU_ID") == nullptr) GTEST_SKIP() << "this needs Mesa's amdgpu shim";
    ASSERT_CUDA(cudaSetDevice(1));
  }

  void TearDown() override {
    if (resource != nullptr) EXPECT_CUDA(cudaGraphicsUnregisterResource(resource));
  }

  std::string registerImage(const GlImage& image) {
    if (resource != nullptr) EXPECT_CUDA(cudaGraphicsUnregisterResource(resource));
    EXPECT_CUDA(
        cudaGraphicsGLRegisterImage(&resource, image.name, image.target, cudaGraphicsRegisterFlagsSurfaceLoadStore));
    return routeOf(resource);
  }

  cudaArray_t map() {
    cudaArray_t array = nullptr;
    EXPECT_CUDA(cudaGraphicsMapResources(1, &resource));
    EXPECT_CUDA(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0));
    return array;
  }

  cudaGraphicsResource_t resource = nullptr;
};

using RadeonsiUnderScaleenv = Radeonsi;
using RadeonsiWithoutScaleenv = Radeonsi;

int exportFd(const GlImage& texture) {
  EGLImage image = eglImageOf(texture);
  int fd = -1;
  reinterpret_cast<PFNEGLEXPORTDMABUFIMAGEMESAPROC>(eglGetProcAddress("eglExportDMABUFImageMESA"))(
      eglGetCurrentDisplay(), image, &fd, nullptr, nullptr);
  eglDestroyImage(eglGetCurrentDisplay(), image);
  return fd;
}

/// The texels of the texture's own storage, put back in rows.
Bytes untiled(const GlImage& texture, size_t texelBytes) {
  const int fd = exportFd(texture);
  Bytes texels(texture.bytes());
  for (size_t index = 0; index < size_t{kWidth} * kHeight; ++index) {
    const uint64_t place = vernier::amdsim::tiledTexelIndex(index % kWidth, index / kWidth, kWidth);
    if (pread(fd, &texels[index * texelBytes], texelBytes, place * texelBytes) < 0) break;
  }
  close(fd);
  return texels;
}

TEST_F(RadeonsiUnderScaleenv, KernelsAndCopiesWorkInTheTiledStorage) {
  const GlFormat formats[] = {{GL_R8, GL_RED, GL_UNSIGNED_BYTE, 1},
                              {GL_RG8, GL_RG, GL_UNSIGNED_BYTE, 2},
                              kRgba8,
                              {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, 8},
                              {GL_RGBA32F, GL_RGBA, GL_FLOAT, 16}};
  for (const GlFormat& format : formats) {
    const GlImage texture(GL_TEXTURE_2D, format, kWidth, kHeight);
    ASSERT_EQ(registerImage(texture), "dmabuf") << format.bytes;
    cudaArray_t array = map();
    const size_t rowBytes = kWidth * format.bytes;
    ASSERT_CUDA(cudaMemcpy2DToArray(array, 0, 0, pattern(texture.bytes()).data(), rowBytes, rowBytes, kHeight,
                                    cudaMemcpyHostToDevice));
    incrementTexels(array);
    EXPECT_TRUE(readArray(array) == pattern(texture.bytes(), 1)) << format.bytes;
    // EGL has no name for the widest format, and so cannot export it.
    if (format.bytes < 16) EXPECT_TRUE(untiled(texture, format.bytes) == pattern(texture.bytes(), 1)) << format.bytes;
    ASSERT_CUDA(cudaGraphicsUnmapResources(1, &resource));
  }
}

TEST_F(RadeonsiUnderScaleenv, EachLevelHasItsOwnTexels) {
  const GlImage texture(GL_TEXTURE_2D, kRgba8, kWidth, kHeight, 1, 4);
  ASSERT_EQ(registerImage(texture), "dmabuf");
  std::array<cudaArray_t, 4> levels{map()};
  for (int level = 0; level < 4; ++level) {
    const size_t rowBytes = 4 * (kWidth >> level);
    ASSERT_CUDA(cudaGraphicsSubResourceGetMappedArray(&levels[level], resource, 0, level));
    ASSERT_CUDA(cudaMemcpy2DToArray(levels[level], 0, 0, pattern(texture.bytes(level), level).data(), rowBytes,
                                    rowBytes, kHeight >> level, cudaMemcpyHostToDevice));
  }
  for (int level = 0; level < 4; ++level)
    EXPECT_TRUE(readArray(levels[level]) == pattern(texture.bytes(level), level)) << level;
}

/// As RADV's dedicated allocations do, this carries its layout.
TEST_F(RadeonsiUnderScaleenv, ATiledImageCanBeExternalMemory) {
  const GlImage texture(GL_TEXTURE_2D, kRgba8, kWidth, kHeight);
  const int fd = exportFd(texture);
  const cudaExternalMemoryHandleDesc handle{cudaExternalMemoryHandleTypeOpaqueFd,
                                            {fd},
                                            static_cast<size_t>(lseek(fd, 0, SEEK_END)),
                                            cudaExternalMemoryDedicated};
  cudaExternalMemoryMipmappedArrayDesc shape{0, cudaCreateChannelDesc<uchar4>(), {kWidth - 1, kHeight, 0}, 0, 1};
  cudaExternalMemory_t memory = nullptr;
  cudaMipmappedArray_t whole = nullptr;
  cudaArray_t array = nullptr;
  ASSERT_CUDA(cudaImportExternalMemory(&memory, &handle));
  EXPECT_FAILS(cudaExternalMemoryGetMappedMipmappedArray(&whole, memory, &shape), cudaErrorInvalidValue);
  shape.extent.width = kWidth;
  ASSERT_CUDA(cudaExternalMemoryGetMappedMipmappedArray(&whole, memory, &shape));
  ASSERT_CUDA(cudaGetMipmappedArrayLevel(&array, whole, 0));
  ASSERT_CUDA(cudaMemcpy2DToArray(array, 0, 0, pattern(texture.bytes()).data(), 4 * kWidth, 4 * kWidth, kHeight,
                                  cudaMemcpyHostToDevice));
  ASSERT_CUDA(cudaFreeMipmappedArray(whole));
  EXPECT_TRUE(untiled(texture, 4) == pattern(texture.bytes()));
  EXPECT_CUDA(cudaDestroyExternalMemory(memory));
}

__global__ void readInEveryWay(cudaSurfaceObject_t surface, cudaTextureObject_t texture, unsigned* results) {
  results[0] = tex2D<uchar4>(texture, 9.5F, 1.5F).z;
  results[1] = surf2Dread<unsigned char>(surface, 9 * 4 + 2, 1);
  results[2] = surf2Dread<uint2>(surface, 8 * 4, 1).y >> 16 & 0xff;
  surf2Dwrite(make_uint2(0, 0x00070000), surface, 0, 0);
}

TEST_F(RadeonsiUnderScaleenv, TexturesAndSurfacesOfOtherWidthsReachTheSameTexels) {
  const GlImage image(GL_TEXTURE_2D, kRgba8, kWidth, kHeight);
  ASSERT_EQ(registerImage(image), "dmabuf");
  cudaResourceDesc description{};
  description.res.array.array = map();
  ASSERT_CUDA(cudaMemcpy2DToArray(description.res.array.array, 36, 1, "abcd", 4, 4, 1, cudaMemcpyHostToDevice));
  const cudaTextureDesc sampling{};
  cudaTextureObject_t texture = 0;
  cudaSurfaceObject_t surface = 0;
  ASSERT_CUDA(cudaCreateTextureObject(&texture, &description, &sampling, nullptr));
  ASSERT_CUDA(cudaCreateSurfaceObject(&surface, &description));
  const DeviceArray<unsigned> results(3);
  readInEveryWay<<<1, 1>>>(surface, texture, results);
  EXPECT_THAT(results.read(), testing::Each('c'));
  EXPECT_EQ(untiled(image, 4)[6], 7);
}

TEST_F(RadeonsiUnderScaleenv, WhatCannotBeUsedInPlaceIsBlitted) {
  EXPECT_EQ(registerImage(GlImage(GL_TEXTURE_3D, kRgba8, 64, 64, 4)), "blit");
}

TEST_F(RadeonsiUnderScaleenv, GlOnAnotherGpuIsStaged) {
  unsigned count = 0;
  int device = -1;
  ASSERT_CUDA(cudaGLGetDevices(&count, &device, 1, cudaGLDeviceListAll));
  EXPECT_EQ(device, 1);
  ASSERT_CUDA(cudaSetDevice(0));
  EXPECT_EQ(registerImage(GlImage(GL_TEXTURE_2D, kRgba8, kWidth, kHeight)), "staged");
}

TEST_F(RadeonsiWithoutScaleenv, CompressionIsDetectedWhereTheExportDoesNotEndIt) {
  const bool staysCompressed = std::getenv("AMDGPU_GPU_ID") == std::string("navi31");
  testing::internal::CaptureStderr();
  for (int round = 0; round < 2; ++round)
    EXPECT_EQ(registerImage(GlImage(GL_TEXTURE_2D, kRgba8, 1024, 1024)), staysCompressed ? "blit" : "dmabuf");
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              testing::MatchesRegex(
                  staysCompressed ? "vernier: warning: [^\n]*scaleenv[^\n]*noexporteddcc to AMD_DEBUG.\n" : ""));
}

TEST_F(RadeonsiWithoutScaleenv, ACompressedEglImageIsRefused) {
  const GlImage texture(GL_TEXTURE_2D, kRgba8, 1024, 1024);
  EGLImage image = eglImageOf(texture);
  EXPECT_FAILS(cudaGraphicsEGLRegisterImage(&resource, image, 0), cudaErrorNotSupported);
  eglDestroyImage(eglGetCurrentDisplay(), image);
}

TEST_F(RadeonsiUnderScaleenv, ALargeImageIsNotCompressed) {
  const GlImage texture(GL_TEXTURE_2D, kRgba8, 1024, 1024);
  EGLImage image = eglImageOf(texture);
  cudaEglFrame frame{};
  ASSERT_CUDA(cudaGraphicsEGLRegisterImage(&resource, image, 0));
  ASSERT_CUDA(cudaGraphicsResourceGetMappedEglFrame(&frame, resource, 0, 0));
  EXPECT_EQ(frame.frameType, cudaEglFrameTypeArray);
  eglDestroyImage(eglGetCurrentDisplay(), image);
  EXPECT_EQ(registerImage(GlImage(GL_TEXTURE_2D, kRgba8, 1024, 1024)), "dmabuf");
}

}  // namespace
