#define GL_GLEXT_PROTOTYPES
#include <cuda_gl_interop.h>
#include <scale.h>

#include <cstdlib>
#include <string>
#include <thread>

#include "tests/conformance/support.h"

namespace {

using Bytes = std::vector<unsigned char>;

/// Small enough that, read as any float type, no texel is a NaN even after a few increments.
Bytes pattern(size_t size, int added = 0) {
  return tabulate(static_cast<int>(size),
                  [&](int i) { return static_cast<unsigned char>(scramble(i) % 50 + 4 + added); });
}

__global__ void incrementBytes(unsigned char* bytes, size_t count) {
  if (threadInGrid() < count) ++bytes[threadInGrid()];
}

__global__ void incrementTexelBytes(cudaSurfaceObject_t surface, unsigned rowBytes) {
  const unsigned x = threadInGrid();
  if (x < rowBytes)
    surf2Dwrite<unsigned char>(surf2Dread<unsigned char>(surface, x, blockIdx.y) + 1, surface, x, blockIdx.y);
}

bool isStaged() {
  const char* route = std::getenv("SCALE_INTEROP");
  return (route != nullptr && std::string(route) == "staged") || !scale::isHostFallback();
}

class Interop : public testing::Test {
 protected:
  void TearDown() override {
    if (resource != nullptr) EXPECT_CUDA(cudaGraphicsUnregisterResource(resource));
    EXPECT_EQ(glGetError(), static_cast<GLenum>(GL_NO_ERROR));
  }

  static GLuint makeBuffer(const Bytes& contents) {
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(contents.size()), contents.data(), GL_DYNAMIC_DRAW);
    return buffer;
  }

  static Bytes boundBuffer(size_t size) {
    Bytes contents(size);
    glGetBufferSubData(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(size), contents.data());
    return contents;
  }

  static GLuint makeTexture(GLenum target, GLenum internalFormat, int width, int height, int levels = 1) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glTexStorage2D(target, levels, internalFormat, width, height);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    return texture;
  }

  std::string route() const {
    const char* name = "";
    EXPECT_CUDA(scaleGraphicsResourceGetRoute(&name, nullptr, resource));
    return name;
  }

  void* incrementBuffer(cudaStream_t stream = nullptr) {
    void* pointer = nullptr;
    size_t size = 0;
    EXPECT_CUDA(cudaGraphicsMapResources(1, &resource, stream));
    EXPECT_CUDA(cudaGraphicsResourceGetMappedPointer(&pointer, &size, resource));
    incrementBytes<<<size / 256 + 1, 256, 0, stream>>>(static_cast<unsigned char*>(pointer), size);
    EXPECT_CUDA(cudaGraphicsUnmapResources(1, &resource, stream));
    return pointer;
  }

  cudaArray_t incrementImage(unsigned level = 0) {
    cudaResourceDesc description{};
    cudaArray_t& array = description.res.array.array;
    cudaChannelFormatDesc format{};
    cudaExtent extent{};
    cudaSurfaceObject_t surface = 0;
    EXPECT_CUDA(cudaGraphicsMapResources(1, &resource));
    EXPECT_CUDA(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, level));
    EXPECT_CUDA(cudaArrayGetInfo(&format, &extent, nullptr, array));
    EXPECT_CUDA(cudaCreateSurfaceObject(&surface, &description));
    const unsigned rowBytes = extent.width * (format.x + format.y + format.z + format.w) / 8;
    incrementTexelBytes<<<dim3(rowBytes / 64 + 1, extent.height), 64>>>(surface, rowBytes);
    EXPECT_CUDA(cudaDestroySurfaceObject(surface));
    EXPECT_CUDA(cudaGraphicsUnmapResources(1, &resource));
    return array;
  }

  cudaGraphicsResource_t resource = nullptr;
};

TEST_F(Interop, ABufferGoesBothWaysFrameAfterFrame) {
  constexpr size_t kSize = 1000003;
  cudaStream_t stream = nullptr;
  ASSERT_CUDA(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  ASSERT_CUDA(cudaGraphicsGLRegisterBuffer(&resource, makeBuffer(pattern(kSize)), cudaGraphicsRegisterFlagsNone));
  EXPECT_EQ(route(), isStaged() ? "staged" : "mapped");
  const void* first = incrementBuffer(stream);
  EXPECT_TRUE(boundBuffer(kSize) == pattern(kSize, 1));
  glBufferSubData(GL_ARRAY_BUFFER, 0, kSize, pattern(kSize, 10).data());
  EXPECT_EQ(incrementBuffer(stream), first);
  EXPECT_TRUE(boundBuffer(kSize) == pattern(kSize, 11));
  EXPECT_CUDA(cudaStreamDestroy(stream));
}

TEST_F(Interop, OnlyTheMappedRouteHandsOutGLsOwnMemory) {
  ASSERT_CUDA(cudaGraphicsGLRegisterBuffer(&resource, makeBuffer(pattern(4096)), cudaGraphicsRegisterFlagsNone));
  const void* inKernel = incrementBuffer();
  EXPECT_EQ(glMapBuffer(GL_ARRAY_BUFFER, GL_READ_ONLY) == inKernel, !isStaged());
  glUnmapBuffer(GL_ARRAY_BUFFER);
}

TEST_F(Interop, StorageThatCannotBeMappedIsStaged) {
  const GLuint buffer = makeBuffer({});
  glBufferStorage(GL_ARRAY_BUFFER, 100, pattern(100).data(), 0);
  ASSERT_CUDA(cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsNone));
  EXPECT_EQ(route(), "staged");
  incrementBuffer();
  EXPECT_EQ(boundBuffer(100), pattern(100, 1));
}

TEST_F(Interop, AMappedPointerIsDeviceMemoryUntilItIsUnmapped) {
  ASSERT_CUDA(cudaGraphicsGLRegisterBuffer(&resource, makeBuffer(pattern(8)), cudaGraphicsRegisterFlagsWriteDiscard));
  void* pointer = nullptr;
  ASSERT_CUDA(cudaGraphicsMapResources(1, &resource));
  ASSERT_CUDA(cudaGraphicsResourceGetMappedPointer(&pointer, nullptr, resource));
  EXPECT_CUDA(cudaMemset(pointer, 9, 8));
  EXPECT_FAILS(cudaMemset(pointer, 0, 9), cudaErrorInvalidValue);
  ASSERT_CUDA(cudaGraphicsUnmapResources(1, &resource));
  EXPECT_FAILS(cudaMemset(pointer, 0, 8), cudaErrorInvalidValue);
  EXPECT_EQ(boundBuffer(8), Bytes(8, 9));
}

TEST_F(Interop, ImagesOfEachFormatGoBothWays) {
  struct Format {
    GLenum internal, layout, type;
    size_t bytes;
  };
  const Format formats[] = {{GL_R8, GL_RED, GL_UNSIGNED_BYTE, 1},
                            {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4},
                            {GL_RG16, GL_RG, GL_UNSIGNED_SHORT, 4},
                            {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, 8},
                            {GL_R32F, GL_RED, GL_FLOAT, 4},
                            {GL_RGBA32F, GL_RGBA, GL_FLOAT, 16},
                            {GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, 4},
                            {GL_R16I, GL_RED_INTEGER, GL_SHORT, 2},
                            {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT, 8}};
  for (const GLenum target : {GL_TEXTURE_2D, GL_TEXTURE_RECTANGLE}) {
    for (const auto& [internal, layout, type, bytes] : formats) {
      SCOPED_TRACE(internal);
      const size_t size = bytes * 37 * 11;
      ASSERT_CUDA(cudaGraphicsGLRegisterImage(&resource, makeTexture(target, internal, 37, 11), target,
                                              cudaGraphicsRegisterFlagsSurfaceLoadStore));
      EXPECT_EQ(route(), isStaged() ? "staged" : "blit");
      for (const int frame : {0, 5}) {
        glTexSubImage2D(target, 0, 0, 0, 37, 11, layout, type, pattern(size, frame).data());
        incrementImage();
        Bytes texels(size);
        glGetTexImage(target, 0, layout, type, texels.data());
        EXPECT_EQ(texels, pattern(size, frame + 1));
      }
      ASSERT_CUDA(cudaGraphicsUnregisterResource(std::exchange(resource, nullptr)));
    }
  }
}

TEST_F(Interop, EachLevelIsAnArrayThatKeepsItsHandle) {
  ASSERT_CUDA(cudaGraphicsGLRegisterImage(&resource, makeTexture(GL_TEXTURE_2D, GL_R8, 20, 12, 3), GL_TEXTURE_2D, 0));
  glTexSubImage2D(GL_TEXTURE_2D, 2, 0, 0, 5, 3, GL_RED, GL_UNSIGNED_BYTE, pattern(15).data());
  cudaArray_t array = incrementImage(2);
  EXPECT_EQ(incrementImage(2), array);
  Bytes texels(15);
  glGetTexImage(GL_TEXTURE_2D, 2, GL_RED, GL_UNSIGNED_BYTE, texels.data());
  EXPECT_EQ(texels, pattern(15, 2));

  EXPECT_FAILS(cudaMemcpy2DFromArray(texels.data(), 5, array, 0, 0, 5, 3, cudaMemcpyDeviceToHost), cudaErrorNotMapped);
  ASSERT_CUDA(cudaGraphicsMapResources(1, &resource));
  EXPECT_FAILS(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 3), cudaErrorInvalidValue);
  EXPECT_FAILS(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 99), cudaErrorInvalidValue);
  EXPECT_FAILS(cudaGraphicsSubResourceGetMappedArray(&array, resource, 1, 0), cudaErrorInvalidValue);
}

TEST_F(Interop, AReadOnlyImageIsNotWrittenBack) {
  ASSERT_CUDA(cudaGraphicsGLRegisterImage(&resource, makeTexture(GL_TEXTURE_2D, GL_R8, 4, 4), GL_TEXTURE_2D, 0));
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RED, GL_UNSIGNED_BYTE, pattern(16).data());
  ASSERT_CUDA(cudaGraphicsResourceSetMapFlags(resource, cudaGraphicsMapFlagsReadOnly));
  incrementImage();
  Bytes texels(16);
  glGetTexImage(GL_TEXTURE_2D, 0, GL_RED, GL_UNSIGNED_BYTE, texels.data());
  EXPECT_EQ(texels, pattern(16));
}

TEST_F(Interop, TheApplicationsStateAndErrorsAreLeftAlone) {
  const GLuint shared = makeTexture(GL_TEXTURE_2D, GL_R8, 5, 3);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 5, 3, GL_RED, GL_UNSIGNED_BYTE, pattern(15).data());
  makeTexture(GL_TEXTURE_2D, GL_R8, 1, 1);
  for (const GLenum target : {GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER})
    glBindBuffer(target, makeBuffer(pattern(4)));
  for (const GLenum setting : {GL_PACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_PACK_SKIP_ROWS}) glPixelStorei(setting, 8);
  const auto state = [] {
    std::vector<GLint> values;
    for (const GLenum name : {GL_TEXTURE_BINDING_2D, GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING,
                              GL_PACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_PACK_SKIP_ROWS}) {
      glGetIntegerv(name, &values.emplace_back());
    }
    return values;
  };
  const std::vector<GLint> before = state();
  glEnable(0);

  ASSERT_CUDA(cudaGraphicsGLRegisterImage(&resource, shared, GL_TEXTURE_2D, 0));
  incrementImage();
  EXPECT_EQ(state(), before);
  EXPECT_EQ(glGetError(), static_cast<GLenum>(GL_INVALID_ENUM));

  for (const GLenum target : {GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER}) glBindBuffer(target, 0);
  for (const GLenum setting : {GL_UNPACK_ROW_LENGTH, GL_PACK_SKIP_ROWS}) glPixelStorei(setting, 0);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  Bytes texels(15);
  glGetTextureImage(shared, 0, GL_RED, GL_UNSIGNED_BYTE, 15, texels.data());
  EXPECT_EQ(texels, pattern(15, 1));
}

TEST_F(Interop, BadObjectsAreRefused) {
  const GLuint buffer = makeBuffer(pattern(4));
  const GLuint texture = makeTexture(GL_TEXTURE_2D, GL_RGBA8, 2, 2);
  EXPECT_FAILS(cudaGraphicsGLRegisterBuffer(&resource, 98765, 0), cudaErrorInvalidValue);
  EXPECT_FAILS(cudaGraphicsGLRegisterBuffer(&resource, makeBuffer({}), 0), cudaErrorInvalidValue);
  EXPECT_FAILS(cudaGraphicsGLRegisterBuffer(&resource, buffer, 64), cudaErrorInvalidValue);
  EXPECT_FAILS(cudaGraphicsGLRegisterImage(&resource, 98765, GL_TEXTURE_2D, 0), cudaErrorInvalidValue);
  EXPECT_FAILS(cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_RECTANGLE, 0), cudaErrorInvalidValue);
  EXPECT_FAILS(cudaGraphicsGLRegisterImage(&resource, makeTexture(GL_TEXTURE_2D, GL_RGB8, 2, 2), GL_TEXTURE_2D, 0),
               cudaErrorInvalidValue);
  std::thread([&] {
    EXPECT_FAILS(cudaGraphicsGLRegisterBuffer(&resource, buffer, 0), cudaErrorInvalidGraphicsContext);
  }).join();
  EXPECT_EQ(resource, nullptr);
}

TEST_F(Interop, CallsOutOfTurnAreRefused) {
  void* pointer = nullptr;
  cudaArray_t array = nullptr;
  cudaGraphicsResource_t image = nullptr;
  ASSERT_CUDA(cudaGraphicsGLRegisterBuffer(&resource, makeBuffer(pattern(4)), 0));
  ASSERT_CUDA(cudaGraphicsGLRegisterImage(&image, makeTexture(GL_TEXTURE_2D, GL_RGBA8, 2, 2), GL_TEXTURE_2D, 0));
  EXPECT_FAILS(cudaGraphicsResourceGetMappedPointer(&pointer, nullptr, resource), cudaErrorNotMapped);
  EXPECT_FAILS(cudaGraphicsUnmapResources(1, &resource), cudaErrorNotMapped);

  cudaGraphicsResource_t both[] = {image, resource};
  ASSERT_CUDA(cudaGraphicsMapResources(1, &resource));
  EXPECT_FAILS(cudaGraphicsMapResources(2, both), cudaErrorAlreadyMapped);
  ASSERT_CUDA(cudaGraphicsMapResources(1, &image));
  EXPECT_FAILS(cudaGraphicsResourceGetMappedPointer(&pointer, nullptr, image), cudaErrorNotMappedAsPointer);
  EXPECT_FAILS(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0), cudaErrorNotMappedAsArray);
  EXPECT_CUDA(cudaGraphicsUnmapResources(2, both));
  EXPECT_CUDA(cudaGraphicsUnregisterResource(image));
  EXPECT_FAILS(cudaGraphicsMapResources(1, &image), cudaErrorInvalidResourceHandle);
}

TEST_F(Interop, AnObjectThatChangedCannotBeMappedAndLeavesTheOthersUnmapped) {
  cudaGraphicsResource_t other = nullptr;
  ASSERT_CUDA(cudaGraphicsGLRegisterBuffer(&other, makeBuffer(pattern(4)), 0));
  const GLuint buffer = makeBuffer(pattern(4));
  ASSERT_CUDA(cudaGraphicsGLRegisterBuffer(&resource, buffer, 0));
  glBufferData(GL_ARRAY_BUFFER, 8, nullptr, GL_DYNAMIC_DRAW);
  cudaGraphicsResource_t both[] = {other, resource};
  EXPECT_FAILS(cudaGraphicsMapResources(2, both), cudaErrorMapBufferObjectFailed);
  EXPECT_FAILS(cudaGraphicsUnmapResources(1, &other), cudaErrorNotMapped);
  glDeleteBuffers(1, &buffer);
  EXPECT_FAILS(cudaGraphicsMapResources(1, &resource), cudaErrorMapBufferObjectFailed);
  EXPECT_CUDA(cudaGraphicsUnregisterResource(other));
}

}  // namespace
