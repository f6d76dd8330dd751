#include "interop/gl/buffer.h"

#include "interop/dmabuf/placement.h"
#include "interop/gl/buffer_calls.h"
#include "interop/gl/kernel_copy.h"
#include "interop/routes.h"

namespace vernier::interop::gl {
namespace {

constexpr GLbitfield kReadAndWrite = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT;

struct Registered {
  GLuint name;
  GLsizeiptr bytes;
  std::shared_ptr<const Importer> importer;
};

/// The application's buffer, which it does not own. Every call checks that it is still what was registered, and so
/// needs the GL context current.
class Buffer : public SharedObject {
 public:
  explicit Buffer(Registered registered) : buffer(std::move(registered)) {}

  Kind kind() const override { return Kind::Buffer; }
  Result<View> view(unsigned /*index*/) override { return View{storage}; }

  const void* currentContext() const override { return gl::currentContext(); }

  Result<OwnedFd> acquire() final {
    return whileBound<Result<OwnedFd>>(cudaErrorMapBufferObjectFailed, [&](const Functions& gl) { return fetch(gl); });
  }

  Status release() final {
    return whileBound<Status>(cudaErrorUnmapBufferObjectFailed, [&](const Functions& gl) { return putBack(gl); });
  }

 protected:
  // The buffer is bound to kBufferTarget for these two. The first sets `storage`.
  virtual Result<OwnedFd> fetch(const Functions& gl) = 0;
  virtual Status putBack(const Functions& gl) = 0;

  template <typename Outcome>
  Outcome whileBound(cudaError_t ifChanged, auto body) const {
    const Functions gl = TRY(currentFunctions());
    if (gl.IsBuffer(buffer.name) == GL_FALSE)
      return fail(ifChanged, "GL buffer {} was deleted, or is not in the current context", buffer.name);
    const ScopedBinding binding(gl, kBufferTarget, buffer.name);
    if (const GLint64 now = bufferParameter(gl, GL_BUFFER_SIZE); now != buffer.bytes) {
      return fail(ifChanged, "GL buffer {} went from {} to {} bytes while registered; register it again", buffer.name,
                  buffer.bytes, now);
    }
    if (bufferParameter(gl, GL_BUFFER_MAPPED) != 0)
      return fail(ifChanged, "GL buffer {} is mapped already", buffer.name);
    return body(gl);
  }

  Registered buffer;
  Storage storage;
};

/// The dmabuf route. It owns the export of the buffer's own storage.
class ExportedBuffer final : public Buffer {
 public:
  ExportedBuffer(Registered registered, ExportedObject exported)
      : Buffer(std::move(registered)), exported_(std::move(exported)) {}

  /// Of the buffer that is bound.
  static Result<ExportedObject> exportWhole(const Functions& gl, const Registered& buffer) {
    const ObjectName object{GL_ARRAY_BUFFER, buffer.name};
    Result<ExportedObject> exported = ExportedObject::create(gl, object, *buffer.importer);
    if (!exported.ok()) return exported;
    // Kernels would reach it across the bus. Immutable storage is there because the program has asked for that.
    const bool wantsVram = !gl.isSoftware() && !isImmutable(gl) && dmabuf::isInSystemMemory(exported->file());
    if (!wantsVram && !hasSplitStorage(gl)) return exported;
    TRY(renewStorage(gl));
    return ExportedObject::create(gl, object, *buffer.importer);
  }

 private:
  Result<OwnedFd> fetch(const Functions& gl) override {
    OwnedFd fence = exported_.flush(gl);
    // glBufferData may bring new storage of the same size.
    if (!exported_.isCurrent(gl)) {
      Result<ExportedObject> renewed = exportWhole(gl, buffer);
      if (!renewed.ok()) return fail(cudaErrorMapBufferObjectFailed, "{}", renewed.error().message);
      exported_ = renewed.take();
      ++moves;
      fence = exported_.flush(gl);
    }
    storage = exported_.storage;
    return fence;
  }

  Status putBack(const Functions& /*gl*/) override { return {}; }

  ExportedObject exported_;
};

/// The mapped route. llvmpipe's mapping is the storage itself, so its address is the device pointer. The buffer is not
/// left mapped, which would keep GL from using it.
class MappedBuffer final : public Buffer {
 public:
  using Buffer::Buffer;

 private:
  /// This also waits for the GL work that uses the buffer, and makes GL drop what it has cached of the contents.
  Result<char*> locate(const Functions& gl) const {
    void* mapping = gl.MapBufferRange(kBufferTarget, 0, buffer.bytes, kReadAndWrite);
    if (mapping == nullptr)
      return fail(cudaErrorMapBufferObjectFailed, "the GL driver would not map {} bytes", buffer.bytes);
    gl.UnmapBuffer(kBufferTarget);
    return static_cast<char*>(mapping);
  }

  Result<OwnedFd> fetch(const Functions& gl) override {
    char* address = TRY(locate(gl));
    if (address == storage.address) return OwnedFd();
    storage = TRY(buffer.importer->pin({address, static_cast<size_t>(buffer.bytes)}));
    ++moves;
    return OwnedFd();
  }

  Status putBack(const Functions& gl) override {
    TRY(locate(gl));
    return {};
  }
};

/// The blit and staged routes. It owns the copy that kernels work in.
class CopiedBuffer final : public Buffer, public Mirror {
 public:
  CopiedBuffer(Registered registered, KernelCopy copy) : Buffer(std::move(registered)), copy_(std::move(copy)) {
    storage = copy_.storage();
  }

  Mirror* mirror() override { return this; }
  bool isOnHost() const override { return !copy_.onHost().empty(); }
  Status remember() override { return copy_.remember(); }
  void forget() override { copy_.forget(); }
  bool hasChanged() const override { return copy_.hasChanged(); }

  Status reconcile() override {
    return whileBound<Status>(cudaErrorMapBufferObjectFailed, [&](const Functions& gl) -> Status {
      std::vector<char> contents(copy_.bytes());
      TRY(readBuffer(gl, contents));
      const bool hasChanged = TRY(copy_.merge(gl, contents));
      if (hasChanged) writeBuffer(gl, contents);
      copiedBytes += (hasChanged ? 2 : 1) * contents.size();
      return {};
    });
  }

 private:
  Result<OwnedFd> fetch(const Functions& gl) override {
    if (isOnHost()) {
      TRY(readBuffer(gl, copy_.onHost()));
    } else {
      copyFromBuffer(gl, copy_.buffer(), buffer.bytes);
    }
    copiedBytes += buffer.bytes;
    return copy_.flush(gl);
  }

  Status putBack(const Functions& gl) override {
    isOnHost() ? writeBuffer(gl, copy_.onHost()) : copyToBuffer(gl, copy_.buffer(), buffer.bytes);
    copiedBytes += buffer.bytes;
    return {};
  }

  KernelCopy copy_;
};

}  // namespace

Shared shareBuffer(unsigned buffer, const Request& request) {
  const Functions gl = TRY(currentFunctions());
  if (gl.IsBuffer(buffer) == GL_FALSE)
    return fail(cudaErrorInvalidValue, "{} is not a buffer in the current GL context", buffer);
  const ScopedBinding binding(gl, kBufferTarget, buffer);
  const Registered registered{buffer, bufferParameter(gl, GL_BUFFER_SIZE), request.importer};
  if (registered.bytes == 0)
    return fail(cudaErrorInvalidValue, "GL buffer {} has no storage; call glBufferData first", buffer);

  // No other route can make up for an export that has left GL with two storages.
  std::optional<Error> splitByExport;
  const auto exported = [&]() -> Shared {
    // An export may move the storage from under the mapping.
    if (bufferParameter(gl, GL_BUFFER_MAPPED) != 0) return failure("the application has the buffer mapped");
    Result<ExportedObject> whole = ExportedBuffer::exportWhole(gl, registered);
    if (whole.ok()) return std::make_unique<ExportedBuffer>(registered, whole.take());
    if (whole.error().code == cudaErrorNotSupported) splitByExport = whole.error();
    return whole.error();
  };
  const auto mapped = [&]() -> Shared {
    if (!request.importer->isHost()) return failure("a GPU cannot use a mapping of GL's memory");
    if (!gl.isSoftware()) return failure("this GL driver's mapping may be a copy, which ends when GL uses the buffer");
    if (!canMap(gl, kReadAndWrite)) return failure("the buffer's storage cannot be mapped to read and write");
    return std::make_unique<MappedBuffer>(registered);
  };
  const auto blit = [&]() -> Shared {
    if (splitByExport) return *splitByExport;
    if (request.importer->isHost()) return failure("on the CPU that is no better than staging");
    return std::make_unique<CopiedBuffer>(registered,
                                          TRY(KernelCopy::inBuffer(gl, registered.bytes, *request.importer)));
  };
  const auto staged = [&]() -> Shared {
    if (splitByExport) return *splitByExport;
    return std::make_unique<CopiedBuffer>(registered, TRY(KernelCopy::staged(registered.bytes, *request.importer)));
  };
  return takeBestRoute(request.wanted, "a buffer",
                       {{InteropRoute::Dmabuf, exported},
                        {InteropRoute::Mapped, mapped},
                        {InteropRoute::Blit, blit},
                        {InteropRoute::Staged, staged}});
}

}  // namespace vernier::interop::gl
