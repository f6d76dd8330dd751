#include "interop/gl/buffer.h"

#include "interop/gl/functions.h"
#include "interop/routes.h"
#include "interop/staging.h"

namespace vernier::interop::gl {
namespace {

constexpr GLenum kTarget = GL_COPY_READ_BUFFER;
constexpr GLbitfield kReadAndWrite = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT;

GLint64 parameter(const Functions& gl, GLenum name) {
  GLint64 value = 0;
  gl.GetBufferParameteri64v(kTarget, name, &value);
  return value;
}

/// The application's buffer. Every call checks that it is still what was registered.
class Buffer : public SharedObject {
 public:
  Buffer(RouteChoice choice, GLuint name, GLsizeiptr bytes)
      : SharedObject(choice.route, std::move(choice.reason)), name_(name), bytes_(bytes) {}

  bool isImage() const override { return false; }
  Result<View> view(unsigned /*level*/) override { return View{address_, static_cast<size_t>(bytes_)}; }

  Status acquire(Access access) final {
    return whileBound(cudaErrorMapBufferObjectFailed, [&](const Functions& gl) -> Status {
      if (parameter(gl, GL_BUFFER_MAPPED) != 0)
        return fail(cudaErrorMapBufferObjectFailed, "GL buffer ", name_, " is mapped already");
      address_ = TRY(fetch(gl, access));
      return {};
    });
  }

  Status release(Access access) final {
    return whileBound(cudaErrorUnmapBufferObjectFailed, [&](const Functions& gl) { return putBack(gl, access); });
  }

 protected:
  GLsizeiptr bytes() const { return bytes_; }
  // The buffer is bound to kTarget for these two.
  virtual Result<char*> fetch(const Functions& gl, Access access) = 0;
  virtual Status putBack(const Functions& gl, Access access) = 0;

 private:
  Status whileBound(cudaError_t ifChanged, auto body) const {
    const Functions gl = TRY(currentFunctions());
    if (gl.IsBuffer(name_) == GL_FALSE)
      return fail(ifChanged, "GL buffer ", name_, " was deleted, or is not in the current context");
    const ScopedBinding binding(gl, kTarget, name_);
    if (const GLint64 now = parameter(gl, GL_BUFFER_SIZE); now != bytes_) {
      return fail(ifChanged, "GL buffer ", name_, " went from ", bytes_, " to ", now,
                  " bytes while registered; register it again");
    }
    return body(gl);
  }

  GLuint name_;
  GLsizeiptr bytes_;
  char* address_ = nullptr;
};

/// GL's own mapping is the device pointer. Mapping waits for the GL work that uses the buffer.
class MappedBuffer final : public Buffer {
 public:
  using Buffer::Buffer;

 private:
  Result<char*> fetch(const Functions& gl, Access /*access*/) override {
    // Kernels read back what they have written, whatever the flags say.
    void* mapping = gl.MapBufferRange(kTarget, 0, bytes(), kReadAndWrite);
    if (mapping == nullptr)
      return fail(cudaErrorMapBufferObjectFailed, "the GL driver would not map ", bytes(), " bytes");
    return static_cast<char*>(mapping);
  }

  Status putBack(const Functions& gl, Access /*access*/) override {
    if (parameter(gl, GL_BUFFER_MAPPED) != 0) gl.UnmapBuffer(kTarget);
    return {};
  }
};

class StagedBuffer final : public Buffer {
 public:
  StagedBuffer(RouteChoice choice, GLuint name, GLsizeiptr size, Staging staging)
      : Buffer(std::move(choice), name, size), staging_(std::move(staging)) {}

 private:
  Result<char*> fetch(const Functions& gl, Access access) override {
    if (access.reads) gl.GetBufferSubData(kTarget, 0, bytes(), staging_.get());
    return staging_.get();
  }

  /// Through a second buffer, since immutable storage may accept nothing but a copy.
  Status putBack(const Functions& gl, Access access) override {
    if (!access.writes) return {};
    GLuint upload = 0;
    gl.GenBuffers(1, &upload);
    const ScopedBinding binding(gl, GL_COPY_WRITE_BUFFER, upload);
    gl.BufferData(GL_COPY_WRITE_BUFFER, bytes(), staging_.get(), GL_STREAM_COPY);
    gl.CopyBufferSubData(GL_COPY_WRITE_BUFFER, kTarget, 0, 0, bytes());
    gl.DeleteBuffers(1, &upload);
    return {};
  }

  Staging staging_;
};

}  // namespace

Result<std::unique_ptr<SharedObject>> shareBuffer(unsigned buffer, Request request) {
  const Functions gl = TRY(currentFunctions());
  if (gl.IsBuffer(buffer) == GL_FALSE)
    return fail(cudaErrorInvalidValue, buffer, " is not a buffer in the current GL context");
  const ScopedBinding binding(gl, kTarget, buffer);
  const GLsizeiptr bytes = parameter(gl, GL_BUFFER_SIZE);
  if (bytes == 0) return fail(cudaErrorInvalidValue, "GL buffer ", buffer, " has no storage; call glBufferData first");

  const bool mappable =
      !gl.has(44, "GL_ARB_buffer_storage") || (parameter(gl, GL_BUFFER_STORAGE_FLAGS) & kReadAndWrite) == kReadAndWrite;
  const char* whyNotMapped = mappable ? "" : "the buffer's storage cannot be mapped to read and write";
  RouteChoice choice = TRY(chooseRoute(request.wanted, "a buffer",
                                       {{InteropRoute::Dmabuf, kNoDmabufRoute},
                                        {InteropRoute::Mapped, request.forHost ? whyNotMapped : kNotOnGpu},
                                        {InteropRoute::Staged, ""}}));
  if (choice.route == InteropRoute::Mapped) return std::make_unique<MappedBuffer>(std::move(choice), buffer, bytes);
  Staging staging = TRY(allocateStaging(bytes));
  return std::make_unique<StagedBuffer>(std::move(choice), buffer, bytes, std::move(staging));
}

}  // namespace vernier::interop::gl
