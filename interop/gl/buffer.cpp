#include "interop/gl/buffer.h"

#include <cstring>

#include "interop/gl/mesa.h"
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

struct Registered {
  GLuint name;
  GLsizeiptr bytes;
  std::shared_ptr<const Importer> importer;
};

/// The application's buffer. Every call checks that it is still what was registered.
class Buffer : public SharedObject {
 public:
  explicit Buffer(Registered registered) : buffer(std::move(registered)) {}

  Kind kind() const override { return Kind::Buffer; }
  Result<View> view(unsigned /*index*/) override { return View{storage}; }

  Result<OwnedFd> acquire(Access access) final {
    return whileBound<Result<OwnedFd>>(cudaErrorMapBufferObjectFailed, [&](const Functions& gl) -> Result<OwnedFd> {
      if (parameter(gl, GL_BUFFER_MAPPED) != 0)
        return fail(cudaErrorMapBufferObjectFailed, "GL buffer ", buffer.name, " is mapped already");
      return fetch(gl, access);
    });
  }

  Status release(Access access) final {
    return whileBound<Status>(cudaErrorUnmapBufferObjectFailed, [&](const Functions& gl) {
      putBack(gl, access);
      return Status();
    });
  }

 protected:
  // The buffer is bound to kTarget for these two. The first sets `storage`.
  virtual Result<OwnedFd> fetch(const Functions& gl, Access access) = 0;
  virtual void putBack(const Functions& gl, Access access) = 0;

  Registered buffer;
  Storage storage;

 private:
  template <typename Outcome>
  Outcome whileBound(cudaError_t ifChanged, auto body) const {
    const Functions gl = TRY(currentFunctions());
    if (gl.IsBuffer(buffer.name) == GL_FALSE)
      return fail(ifChanged, "GL buffer ", buffer.name, " was deleted, or is not in the current context");
    const ScopedBinding binding(gl, kTarget, buffer.name);
    if (const GLint64 now = parameter(gl, GL_BUFFER_SIZE); now != buffer.bytes) {
      return fail(ifChanged, "GL buffer ", buffer.name, " went from ", buffer.bytes, " to ", now,
                  " bytes while registered; register it again");
    }
    return body(gl);
  }
};

class ExportedBuffer final : public Buffer {
 public:
  ExportedBuffer(Registered registered, ExportedObject exported)
      : Buffer(std::move(registered)), exported_(std::move(exported)) {}

 private:
  Result<OwnedFd> fetch(const Functions& gl, Access /*access*/) override {
    OwnedFd fence = exported_.flush(gl);
    // glBufferData may bring new storage of the same size.
    if (!exported_.isCurrent(gl)) {
      Result<ExportedObject> renewed = ExportedObject::create(gl, {GL_ARRAY_BUFFER, buffer.name}, *buffer.importer);
      if (!renewed.ok()) return fail(cudaErrorMapBufferObjectFailed, renewed.error().message);
      exported_ = renewed.take();
      fence = exported_.flush(gl);
    }
    storage = exported_.storage;
    return fence;
  }

  void putBack(const Functions& /*gl*/, Access /*access*/) override {}

  ExportedObject exported_;
};

/// GL's own mapping is the device pointer. Mapping waits for the GL work that uses the buffer.
class MappedBuffer final : public Buffer {
 public:
  using Buffer::Buffer;

 private:
  Result<OwnedFd> fetch(const Functions& gl, Access /*access*/) override {
    // Kernels read back what they have written, whatever the flags say.
    void* mapping = gl.MapBufferRange(kTarget, 0, buffer.bytes, kReadAndWrite);
    if (mapping == nullptr)
      return fail(cudaErrorMapBufferObjectFailed, "the GL driver would not map ", buffer.bytes, " bytes");
    storage = TRY(buffer.importer->pin({static_cast<char*>(mapping), static_cast<size_t>(buffer.bytes)}));
    return OwnedFd();
  }

  void putBack(const Functions& gl, Access /*access*/) override {
    if (parameter(gl, GL_BUFFER_MAPPED) != 0) gl.UnmapBuffer(kTarget);
  }
};

/// Through a second buffer where need be, since immutable storage may allow nothing but a copy.
class StagedBuffer final : public Buffer {
 public:
  StagedBuffer(Registered registered, const Staging& staging) : Buffer(std::move(registered)), data_(staging.data) {
    storage = staging.storage;
  }

 private:
  Result<OwnedFd> fetch(const Functions& gl, Access access) override {
    if (access.reads && !gl.isEmbedded) gl.GetBufferSubData(kTarget, 0, buffer.bytes, data_);
    if (!access.reads || !gl.isEmbedded) return OwnedFd();
    const OwnedName copy(gl, gl.GenBuffers, gl.DeleteBuffers);
    const ScopedBinding binding(gl, GL_COPY_WRITE_BUFFER, copy.name());
    gl.BufferData(GL_COPY_WRITE_BUFFER, buffer.bytes, nullptr, GL_STREAM_READ);
    gl.CopyBufferSubData(kTarget, GL_COPY_WRITE_BUFFER, 0, 0, buffer.bytes);
    const void* mapping = gl.MapBufferRange(GL_COPY_WRITE_BUFFER, 0, buffer.bytes, GL_MAP_READ_BIT);
    if (mapping == nullptr)
      return fail(cudaErrorMapBufferObjectFailed, "the GL driver would not map ", buffer.bytes, " bytes");
    std::memcpy(data_, mapping, buffer.bytes);
    return OwnedFd();
  }

  void putBack(const Functions& gl, Access access) override {
    if (!access.writes) return;
    const OwnedName copy(gl, gl.GenBuffers, gl.DeleteBuffers);
    const ScopedBinding binding(gl, GL_COPY_WRITE_BUFFER, copy.name());
    gl.BufferData(GL_COPY_WRITE_BUFFER, buffer.bytes, data_, GL_STREAM_COPY);
    gl.CopyBufferSubData(GL_COPY_WRITE_BUFFER, kTarget, 0, 0, buffer.bytes);
  }

  char* data_;
};

}  // namespace

Shared shareBuffer(unsigned buffer, const Request& request) {
  const Functions gl = TRY(currentFunctions());
  if (gl.IsBuffer(buffer) == GL_FALSE)
    return fail(cudaErrorInvalidValue, buffer, " is not a buffer in the current GL context");
  const ScopedBinding binding(gl, kTarget, buffer);
  const Registered registered{buffer, parameter(gl, GL_BUFFER_SIZE), request.importer};
  if (registered.bytes == 0)
    return fail(cudaErrorInvalidValue, "GL buffer ", buffer, " has no storage; call glBufferData first");

  const auto exported = [&]() -> Shared {
    // An export may move the storage from under the mapping.
    if (parameter(gl, GL_BUFFER_MAPPED) != 0) return failure("the application has the buffer mapped");
    return std::make_unique<ExportedBuffer>(
        registered, TRY(ExportedObject::create(gl, {GL_ARRAY_BUFFER, buffer}, *request.importer)));
  };
  const auto mapped = [&]() -> Shared {
    if (!request.importer->isHost()) return failure("a GPU cannot use a mapping of GL's memory");
    if (gl.hasBufferStorage() && (parameter(gl, GL_BUFFER_STORAGE_FLAGS) & kReadAndWrite) != kReadAndWrite)
      return failure("the buffer's storage cannot be mapped to read and write");
    return std::make_unique<MappedBuffer>(registered);
  };
  const auto staged = [&]() -> Shared {
    return std::make_unique<StagedBuffer>(registered, TRY(Staging::allocate(registered.bytes, *request.importer)));
  };
  return takeBestRoute(
      request.wanted, "a buffer",
      {{InteropRoute::Dmabuf, exported}, {InteropRoute::Mapped, mapped}, {InteropRoute::Staged, staged}});
}

}  // namespace vernier::interop::gl
