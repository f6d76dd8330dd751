#include "interop/gl/copied_image.h"

#include <algorithm>
#include <map>

#include "interop/baseline.h"
#include "interop/gl/buffer_calls.h"
#include "interop/staging.h"

namespace vernier::interop::gl {
namespace {

/// Each level that is asked for gets linear memory, and GL copies the texels between the two. On the blit route that
/// memory is a GL buffer, so the copies are the GL device's work.
class CopiedImage final : public SharedObject, public Mirror {
 public:
  static Shared create(const Functions& gl, const RegisteredImage& image, bool throughBuffers) {
    if (image.object.target == GL_RENDERBUFFER && !gl.hasCopyImage())
      return fail(cudaErrorNotSupported, "a renderbuffer needs GL_ARB_copy_image or OpenGL ES 3.2");
    auto copied = std::make_unique<CopiedImage>(image, throughBuffers);
    TRY(copied->addLevel(gl, 0, image.base));
    return copied;
  }

  CopiedImage(RegisteredImage image, bool throughBuffers) : image_(std::move(image)), throughBuffers_(throughBuffers) {}

  Kind kind() const override { return Kind::Image; }
  Mirror* mirror() override { return this; }
  const void* currentContext() const override { return gl::currentContext(); }

  Result<unsigned> viewCount() override {
    return image_.whileBound<Result<unsigned>>(cudaErrorMapBufferObjectFailed,
                                               [&](const Functions& gl) { return image_.countLevels(gl); });
  }

  Result<OwnedFd> acquire() override {
    return image_.whileBound<Result<OwnedFd>>(
        cudaErrorMapBufferObjectFailed, [&](const Functions& gl) -> Result<OwnedFd> {
          TRY(forUsedLevels(gl, cudaErrorMapBufferObjectFailed,
                            [&](Level& level) { return download(gl, level.transfer); }));
          if (const std::optional<ExportedObject>& exported = levels_.at(0).exported) return exported->flush(gl);
          if (throughBuffers_) gl.Finish();
          return OwnedFd();
        });
  }

  Result<View> view(unsigned number) override {
    return image_.whileBound<Result<View>>(cudaErrorMapBufferObjectFailed, [&](const Functions& gl) -> Result<View> {
      if (!levels_.contains(number)) {
        if (number >= image_.countLevels(gl))
          return fail(cudaErrorInvalidValue, image_.describe(), " has no level ", number);
        TRY(addLevel(gl, number, LevelShape::of(gl, image_.object.target, static_cast<GLint>(number))));
      }
      Level& level = levels_.at(number);
      if (!level.isUsed) {
        TRY(download(gl, level.transfer));
        if (throughBuffers_) gl.Finish();
        if (remembers_) TRY(takeBaseline(level));
        level.isUsed = true;
      }
      return image_.viewOf(level.transfer.shape, level.storage, level.transfer.shape.width * image_.format.bytes);
    });
  }

  Status release() override {
    return image_.whileBound<Status>(cudaErrorUnmapBufferObjectFailed, [&](const Functions& gl) {
      return forUsedLevels(gl, cudaErrorUnmapBufferObjectFailed,
                           [&](Level& level) { return upload(gl, level.transfer); });
    });
  }

  bool isOnHost() const override { return levels_.at(0).onHost != nullptr; }

  Status remember() override {
    for (auto& [number, level] : levels_) {
      if (level.isUsed) TRY(takeBaseline(level));
    }
    remembers_ = true;
    return {};
  }

  void forget() override {
    for (auto& [number, level] : levels_) level.baseline.drop();
    remembers_ = false;
  }

  bool hasChanged() const override {
    return std::ranges::any_of(levels_, [](const auto& entry) {
      const Level& level = entry.second;
      return level.isUsed && level.baseline.differsFrom({level.onHost, level.bytes});
    });
  }

  Status reconcile() override {
    return image_.whileBound<Status>(cudaErrorMapBufferObjectFailed, [&](const Functions& gl) {
      return forUsedLevels(gl, cudaErrorMapBufferObjectFailed, [&](Level& level) { return merge(gl, level); });
    });
  }

 private:
  struct Level {
    Transfer transfer;
    size_t bytes;
    std::unique_ptr<OwnedName> buffer = nullptr;
    std::optional<ExportedObject> exported{};
    Storage storage{};
    /// Where the CPU finds the storage, unless that is on a GPU.
    char* onHost = nullptr;
    Baseline baseline{};
    bool isUsed = false;
  };

  Status forUsedLevels(const Functions& gl, cudaError_t ifChanged, auto body) {
    for (auto& [number, level] : levels_) {
      if (LevelShape::of(gl, image_.object.target, level.transfer.level) != level.transfer.shape)
        return image_.changed(ifChanged);
      if (level.isUsed) TRY(body(level));
    }
    return {};
  }

  /// The storage, or else its contents in `room`.
  static Result<std::span<char>> copyOf(const Level& level, std::vector<char>& room) {
    if (level.onHost != nullptr) return std::span(level.onHost, level.bytes);
    const Functions gl = TRY(currentFunctions());
    const ScopedBinding binding(gl, kBufferTarget, level.transfer.buffer);
    room.resize(level.bytes);
    TRY(readBuffer(gl, room));
    return std::span(room);
  }

  static Status takeBaseline(Level& level) {
    std::vector<char> room;
    level.baseline.take(TRY(copyOf(level, room)));
    return {};
  }

  Status merge(const Functions& gl, Level& level) const {
    std::vector<char> texels(level.bytes);
    Transfer direct = level.transfer;
    direct.buffer = 0;
    direct.memory = texels.data();
    TRY(download(gl, direct));
    std::vector<char> room;
    const Baseline::Changes changes = level.baseline.merge(TRY(copyOf(level, room)), texels);
    if (level.onHost == nullptr && !changes.inCopy.empty()) {
      const ScopedBinding binding(gl, kBufferTarget, level.transfer.buffer);
      for (const auto [offset, bytes] : changes.inCopy)
        gl.BufferSubData(kBufferTarget, static_cast<GLintptr>(offset), static_cast<GLsizeiptr>(bytes), &room[offset]);
      gl.Finish();
    }
    return changes.inObject ? upload(gl, direct) : Status();
  }

  Status addLevel(const Functions& gl, unsigned number, const LevelShape& shape) {
    const size_t bytes = image_.format.bytes * shape.width * shape.height * shape.depth;
    Level level{
        {image_.object.target, image_.object.name, static_cast<GLint>(number), shape, image_.format, 0, nullptr},
        bytes};
    if (throughBuffers_) {
      TRY(shareNewBuffer(gl, level, static_cast<GLsizeiptr>(bytes)));
    } else {
      const Staging staging = TRY(Staging::allocate(bytes, *image_.importer));
      level.onHost = level.transfer.memory = staging.data;
      level.storage = staging.storage;
    }
    levels_.emplace(number, std::move(level));
    return {};
  }

  /// A GPU gets it as a DMABUF, and the CPU by a mapping that stays.
  Status shareNewBuffer(const Functions& gl, Level& level, GLsizeiptr bytes) const {
    level.buffer = std::make_unique<OwnedName>(gl, gl.GenBuffers, gl.DeleteBuffers);
    level.transfer.buffer = level.buffer->name();
    // Not as a pixel buffer, which radeonsi would put in system memory.
    const ScopedBinding binding(gl, kBufferTarget, level.transfer.buffer);
    if (!image_.importer->isHost()) {
      gl.BufferData(kBufferTarget, bytes, nullptr, GL_STATIC_COPY);
      level.storage =
          level.exported
              .emplace(TRY(ExportedObject::create(gl, {GL_ARRAY_BUFFER, level.transfer.buffer}, *image_.importer)))
              .storage;
      return {};
    }
    if (!gl.hasBufferStorage()) return failure("the context lacks GL_ARB_buffer_storage");
    constexpr GLbitfield kAccess = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    (gl.isEmbedded ? gl.BufferStorageEXT : gl.BufferStorage)(kBufferTarget, bytes, nullptr,
                                                             kAccess | GL_CLIENT_STORAGE_BIT);
    auto* mapping = static_cast<char*>(gl.MapBufferRange(kBufferTarget, 0, bytes, kAccess));
    if (mapping == nullptr)
      return fail(cudaErrorMemoryAllocation, "the GL driver has no room for a buffer of ", bytes, " bytes");
    level.onHost = mapping;
    level.storage = TRY(image_.importer->pin({mapping, static_cast<size_t>(bytes)}));
    return {};
  }

  RegisteredImage image_;
  bool throughBuffers_;
  bool remembers_ = false;
  std::map<unsigned, Level> levels_;
};

}  // namespace

Shared shareByCopying(const Functions& gl, const RegisteredImage& image, bool throughBuffers) {
  return CopiedImage::create(gl, image, throughBuffers);
}

}  // namespace vernier::interop::gl
