#include "interop/gl/copied_image.h"

#include <algorithm>
#include <map>

#include "common/assert.h"
#include "interop/gl/depth_drawing.h"
#include "interop/gl/kernel_copy.h"

namespace vernier::interop::gl {
namespace {

/// Owns linear memory for each level that is asked for, and has GL copy the texels between the two. On the blit route
/// that memory is a GL buffer, so the copies are the GL device's work. One thread at a time may call it.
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
          return levels_.at(0).copy.flush(gl);
        });
  }

  Result<View> view(unsigned number) override {
    if (!levels_.contains(number) || !levels_.at(number).isUsed)
      TRY(image_.whileBound<Status>(cudaErrorMapBufferObjectFailed,
                                    [&](const Functions& gl) { return startUsing(gl, number); }));
    const auto& [transfer, copy, isUsed] = levels_.at(number);
    return image_.viewOf(transfer.shape, copy.storage(), transfer.shape.width * image_.format.bytes);
  }

  Status release() override {
    return image_.whileBound<Status>(cudaErrorUnmapBufferObjectFailed, [&](const Functions& gl) {
      return forUsedLevels(gl, cudaErrorUnmapBufferObjectFailed, [&](Level& level) {
        return depthDrawing_.tryUpload(gl, level.transfer) ? Status() : upload(gl, level.transfer);
      });
    });
  }

  bool isOnHost() const override { return !levels_.at(0).copy.onHost().empty(); }

  Status remember() override {
    for (auto& [number, level] : levels_) {
      if (level.isUsed) TRY(level.copy.remember());
    }
    remembers_ = true;
    return {};
  }

  void forget() override {
    for (auto& [number, level] : levels_) level.copy.forget();
    remembers_ = false;
  }

  bool hasChanged() const override {
    return std::ranges::any_of(levels_, [](const auto& entry) {
      const Level& level = entry.second;
      return level.isUsed && level.copy.hasChanged();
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
    KernelCopy copy;
    bool isUsed = false;
  };

  Status startUsing(const Functions& gl, unsigned number) {
    if (!levels_.contains(number)) {
      if (number >= image_.countLevels(gl))
        return fail(cudaErrorInvalidValue, "{} has no level {}", image_.describe(), number);
      TRY(addLevel(gl, number, LevelShape::of(gl, image_.object.target, static_cast<GLint>(number))));
    }
    Level& level = levels_.at(number);
    TRY(download(gl, level.transfer));
    copiedBytes += level.copy.bytes();
    if (throughBuffers_) gl.Finish();
    if (remembers_) TRY(level.copy.remember());
    level.isUsed = true;
    return {};
  }

  /// The body copies the level once.
  Status forUsedLevels(const Functions& gl, cudaError_t ifChanged, auto body) {
    for (auto& [number, level] : levels_) {
      if (number != 0 && LevelShape::of(gl, image_.object.target, level.transfer.level) != level.transfer.shape)
        return image_.changed(ifChanged);
      if (!level.isUsed) continue;
      TRY(body(level));
      copiedBytes += level.copy.bytes();
    }
    return {};
  }

  Status merge(const Functions& gl, Level& level) {
    std::vector<char> texels(level.copy.bytes());
    Transfer direct = level.transfer;
    direct.buffer = 0;
    direct.memory = texels.data();
    TRY(download(gl, direct));
    if (!TRY(level.copy.merge(gl, texels))) return {};
    copiedBytes += texels.size();
    return upload(gl, direct);
  }

  Status addLevel(const Functions& gl, unsigned number, const LevelShape& shape) {
    ASSERT(!levels_.contains(number));
    const size_t bytes = image_.format.bytes * shape.width * shape.height * shape.depth;
    KernelCopy copy = TRY(throughBuffers_ ? KernelCopy::inBuffer(gl, bytes, *image_.importer)
                                          : KernelCopy::staged(bytes, *image_.importer));
    const Transfer transfer{image_.object.target,
                            image_.object.name,
                            static_cast<GLint>(number),
                            shape,
                            image_.format,
                            copy.buffer(),
                            throughBuffers_ ? nullptr : copy.onHost().data()};
    levels_.emplace(number, Level{transfer, std::move(copy)});
    return {};
  }

  RegisteredImage image_;
  bool throughBuffers_;
  bool remembers_ = false;
  std::map<unsigned, Level> levels_;
  DepthDrawing depthDrawing_;
};

}  // namespace

Shared shareByCopying(const Functions& gl, const RegisteredImage& image, bool throughBuffers) {
  return CopiedImage::create(gl, image, throughBuffers);
}

}  // namespace vernier::interop::gl
