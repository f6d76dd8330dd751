// Mesa's real radeonsi, over a kernel driver that runs only small copies, beside two simulated GPUs. GL is on the
// second.

#include <cuda_egl_interop.h>
#include <unistd.h>

#include "tests/amdsim/images/image.h"
#include "tests/interop/gl_images.h"
#include "tests/interop/stack/shim_buffer.h"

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
/// On Vega, radeonsi makes small copies without a shader, and so they are run.
using RadeonsiWithCopies = Radeonsi;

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
  const auto image =
      vernier::amdsim::Image::describedBy(vernier::amdsim::chipNamed(std::getenv("AMDGPU_GPU_ID")),
                                          std::span<const uint32_t, 8>(&ShimBuffer::of(fd)->metadata.at(2), 8));
  Bytes texels(texture.bytes());
  for (size_t index = 0; index < size_t{kWidth} * kHeight; ++index) {
    const uint64_t place = image.offset(index % kWidth, index / kWidth);
    if (pread(fd, &texels[index * texelBytes], texelBytes, place) < 0) break;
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

TEST_F(RadeonsiUnderScaleenv, AThinImageBehindLevelsThatTheDriverAddedIsBlitted) {
  GLuint name = 0;
  glGenTextures(1, &name);
  glBindTexture(GL_TEXTURE_2D, name);
  // With this filter, Mesa makes room for all levels.
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1024, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  ASSERT_CUDA(cudaGraphicsGLRegisterImage(&resource, name, GL_TEXTURE_2D, 0));
  EXPECT_EQ(routeOf(resource), "blit");
  EXPECT_EQ(registerImage(GlImage(GL_TEXTURE_2D, kRgba8, 1024, 1)), "dmabuf");
}

TEST_F(RadeonsiWithCopies, ABufferThatWasOrphanedIsOneStorageToGlAndKernels) {
  constexpr size_t kBytes = 64;
  std::array<GLuint, 2> buffers{};
  glGenBuffers(2, buffers.data());
  glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
  glBindBuffer(GL_COPY_WRITE_BUFFER, buffers[1]);
  glBufferData(GL_COPY_WRITE_BUFFER, kBytes, nullptr, GL_STREAM_COPY);
  // Only a buffer that is in use gets new storage.
  for (int frame = 0; frame < 3; ++frame) {
    glBufferData(GL_ARRAY_BUFFER, kBytes, pattern(kBytes, frame).data(), GL_STREAM_DRAW);
    glCopyBufferSubData(GL_ARRAY_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, kBytes);
  }
  ASSERT_CUDA(cudaGraphicsGLRegisterBuffer(&resource, buffers[0], 0));
  ASSERT_EQ(routeOf(resource), "dmabuf");
  void* pointer = nullptr;
  ASSERT_CUDA(cudaGraphicsMapResources(1, &resource));
  ASSERT_CUDA(cudaGraphicsResourceGetMappedPointer(&pointer, nullptr, resource));
  incrementBytes(pointer, kBytes);
  ASSERT_CUDA(cudaGraphicsUnmapResources(1, &resource));
  Bytes seen(kBytes);
  glGetBufferSubData(GL_ARRAY_BUFFER, 0, kBytes, seen.data());
  EXPECT_EQ(seen, pattern(kBytes, 3));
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
