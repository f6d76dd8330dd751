// A test with one registered GL object.
#pragma once

#include "tests/interop/gl_images.h"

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
    const auto* mapping = static_cast<unsigned char*>(
        glMapBufferRange(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(size), GL_MAP_READ_BIT));
    Bytes contents(mapping, mapping + size);
    glUnmapBuffer(GL_ARRAY_BUFFER);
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

  std::string route() const { return routeOf(resource); }

  void* incrementBuffer(cudaStream_t stream = nullptr) {
    void* pointer = nullptr;
    size_t size = 0;
    EXPECT_CUDA(cudaGraphicsMapResources(1, &resource, stream));
    EXPECT_CUDA(cudaGraphicsResourceGetMappedPointer(&pointer, &size, resource));
    incrementBytes(pointer, size, stream);
    EXPECT_CUDA(cudaGraphicsUnmapResources(1, &resource, stream));
    return pointer;
  }

  cudaArray_t incrementImage(unsigned level = 0) {
    cudaArray_t array = nullptr;
    EXPECT_CUDA(cudaGraphicsMapResources(1, &resource));
    EXPECT_CUDA(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, level));
    incrementTexels(array);
    EXPECT_CUDA(cudaGraphicsUnmapResources(1, &resource));
    return array;
  }

  cudaGraphicsResource_t resource = nullptr;
};
