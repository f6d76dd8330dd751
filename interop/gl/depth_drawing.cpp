#include "interop/gl/depth_drawing.h"

#include <algorithm>
#include <array>

namespace vernier::interop::gl {
namespace {

constexpr const char* kVertexShader = R"(#version 430
void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); })";

constexpr const char* kFragmentShader = R"(#version 430
layout(location = 0) uniform samplerBuffer depths;
layout(location = 1) uniform int width;
layout(location = 2) uniform int first;
void main() { gl_FragDepth = texelFetch(depths, first + int(gl_FragCoord.y) * width + int(gl_FragCoord.x)).x; })";

bool isCounting(const Functions& gl) {
  return std::ranges::any_of(std::array<GLenum, 4>{GL_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED,
                                                   GL_ANY_SAMPLES_PASSED_CONSERVATIVE, GL_PRIMITIVES_GENERATED},
                             [&](GLenum counter) {
                               GLint query = 0;
                               gl.GetQueryiv(counter, GL_CURRENT_QUERY, &query);
                               return query != 0;
                             });
}

/// One that has been deleted goes when it is replaced, and one with subroutines forgets its choice of them.
bool canPutProgramBack(const Functions& gl) {
  const GLuint program = gl.integer(GL_CURRENT_PROGRAM);
  if (program == 0) return gl.integer(GL_PROGRAM_PIPELINE_BINDING) == 0;
  GLint isDeleted = 0;
  gl.GetProgramiv(program, GL_DELETE_STATUS, &isDeleted);
  return isDeleted == 0 &&
         std::ranges::none_of(std::array<GLenum, 6>{GL_VERTEX_SHADER, GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
                                                    GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER, GL_COMPUTE_SHADER},
                              [&](GLenum stage) {
                                GLint count = 0;
                                gl.GetProgramStageiv(program, stage, GL_ACTIVE_SUBROUTINES, &count);
                                return count != 0;
                              });
}

/// What is seldom on, and so is not worth turning off.
bool hasUnusualState(const Functions& gl) {
  constexpr GLenum kAlphaTest = 0xbc0;
  constexpr GLenum kPolygonStipple = 0xb42;
  constexpr GLenum kDepthBoundsTest = 0x8890;
  const auto isOn = [&](GLenum name) { return gl.integer(name) != 0; };
  std::array<GLint, 2> polygonMode{GL_FILL, GL_FILL};
  std::array<GLfloat, 2> range{};
  gl.GetIntegerv(GL_POLYGON_MODE, polygonMode.data());
  gl.GetFloati_v(GL_DEPTH_RANGE, 0, range.data());
  if (polygonMode != std::array{GL_FILL, GL_FILL} || range != std::array{0.F, 1.F}) return true;
  for (GLenum plane = GL_CLIP_DISTANCE0; plane <= GL_CLIP_DISTANCE7; ++plane) {
    if (isOn(plane)) return true;
  }
  const bool hasOldCalls = (gl.integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0;
  return isOn(GL_RASTERIZER_DISCARD) || isOn(GL_TRANSFORM_FEEDBACK_ACTIVE) || isOn(GL_POLYGON_SMOOTH) ||
         (hasOldCalls && (isOn(kAlphaTest) || isOn(kPolygonStipple))) ||
         (gl.hasExtension("GL_EXT_depth_bounds_test") && isOn(kDepthBoundsTest)) ||
         (gl.hasExtension("GL_EXT_window_rectangles") &&
          (isOn(GL_NUM_WINDOW_RECTANGLES_EXT) || gl.integer(GL_WINDOW_RECTANGLE_MODE_EXT) != GL_EXCLUSIVE_EXT));
}

/// Makes drawing replace the depth of a whole image for one scope, and then puts back the application's settings.
class ScopedDrawingState {
 public:
  ScopedDrawingState(const Functions& gl, GLuint program, const LevelShape& shape)
      : gl_(gl), vertices_(gl, gl.GenVertexArrays, gl.DeleteVertexArrays), previous_(current()) {
    apply({program,
           vertices_.name(),
           {0, 0, static_cast<GLfloat>(shape.width), static_cast<GLfloat>(shape.height)},
           GL_ALWAYS,
           true,
           true,
           false,
           false});
  }
  ScopedDrawingState(const ScopedDrawingState&) = delete;
  ScopedDrawingState& operator=(const ScopedDrawingState&) = delete;
  ~ScopedDrawingState() { apply(previous_); }

 private:
  struct State {
    GLuint program;
    GLuint vertices;
    std::array<GLfloat, 4> viewport;
    GLuint comparison;
    bool testsDepth;
    bool writesDepth;
    bool culls;
    bool scissors;
  };

  State current() const {
    const auto get = [&](GLenum name) { return static_cast<GLuint>(gl_.integer(name)); };
    State state{get(GL_CURRENT_PROGRAM), get(GL_VERTEX_ARRAY_BINDING), {},
                get(GL_DEPTH_FUNC),      get(GL_DEPTH_TEST) != 0,      get(GL_DEPTH_WRITEMASK) != 0,
                get(GL_CULL_FACE) != 0,  get(GL_SCISSOR_TEST) != 0};
    gl_.GetFloati_v(GL_VIEWPORT, 0, state.viewport.data());
    return state;
  }

  void apply(const State& state) const {
    gl_.UseProgram(state.program);
    gl_.BindVertexArray(state.vertices);
    gl_.ViewportIndexedfv(0, state.viewport.data());
    gl_.DepthFunc(state.comparison);
    gl_.DepthMask(state.writesDepth ? GL_TRUE : GL_FALSE);
    (state.testsDepth ? gl_.Enable : gl_.Disable)(GL_DEPTH_TEST);
    (state.culls ? gl_.Enable : gl_.Disable)(GL_CULL_FACE);
    (state.scissors ? gl_.Enablei : gl_.Disablei)(GL_SCISSOR_TEST, 0);
  }

  const Functions& gl_;
  OwnedName vertices_;
  State previous_;
};

/// With no stencil attached, that stays as it is.
bool attachDepth(const Functions& gl, const Transfer& transfer, GLint slice) {
  if (transfer.target == GL_RENDERBUFFER) {
    gl.FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, transfer.name);
  } else if (transfer.shape.depth == 1) {
    gl.FramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, transfer.name, transfer.level);
  } else if (transfer.target == GL_TEXTURE_CUBE_MAP) {
    gl.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_CUBE_MAP_POSITIVE_X + slice,
                            transfer.name, transfer.level);
  } else {
    gl.FramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, transfer.name, transfer.level, slice);
  }
  return gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

/// A fragment's depth is a float, which llvmpipe does not round to the nearest of 24 bits.
bool isExact(const Functions& gl, const Transfer& transfer) {
  const GLint format = transfer.shape.internalFormat;
  if (!gl.isSoftware()) return transfer.format.type != GL_UNSIGNED_INT;
  return format == GL_DEPTH_COMPONENT16 || format == GL_DEPTH_COMPONENT32F || format == GL_DEPTH32F_STENCIL8;
}

}  // namespace

DepthDrawing::~DepthDrawing() {
  // As for an OwnedName.
  if (context_ == nullptr || context_ != currentContext()) return;
  if (const Result<Functions> gl = currentFunctions(); gl.ok()) gl->DeleteProgram(program_);
}

bool DepthDrawing::link(const Functions& gl) {
  if (program_ == 0) {
    program_ = gl.CreateProgram();
    context_ = gl.context;
    for (const auto& [stage, source] :
         {std::pair{GL_VERTEX_SHADER, kVertexShader}, {GL_FRAGMENT_SHADER, kFragmentShader}}) {
      const GLuint shader = gl.CreateShader(stage);
      gl.ShaderSource(shader, 1, &source, nullptr);
      gl.CompileShader(shader);
      gl.AttachShader(program_, shader);
      gl.DeleteShader(shader);
    }
    gl.LinkProgram(program_);
  }
  GLint isLinked = 0;
  gl.GetProgramiv(program_, GL_LINK_STATUS, &isLinked);
  return isLinked != 0;
}

bool DepthDrawing::tryUpload(const Functions& gl, const Transfer& transfer) {
  const auto [width, height, depth, internalFormat] = transfer.shape;
  if (!transfer.format.hasDepth() || transfer.buffer == 0 || gl.isEmbedded || gl.contextVersion < 43 ||
      !isExact(gl, transfer) || int64_t{width} * height * depth > gl.integer(GL_MAX_TEXTURE_BUFFER_SIZE) ||
      hasUnusualState(gl) || isCounting(gl) || !canPutProgramBack(gl) || !link(gl))
    return false;
  const OwnedName source(gl, gl.GenTextures, gl.DeleteTextures);
  const ScopedBinding sourceBinding(gl, GL_TEXTURE_BUFFER, source.name());
  gl.TexBuffer(GL_TEXTURE_BUFFER, transfer.format.type == GL_FLOAT ? GL_R32F : GL_R16, transfer.buffer);
  const OwnedName framebuffer(gl, gl.GenFramebuffers, gl.DeleteFramebuffers);
  const ScopedBinding framebufferBinding(gl, GL_DRAW_FRAMEBUFFER, framebuffer.name());
  const ScopedDrawingState state(gl, program_, transfer.shape);
  gl.Uniform1i(0, gl.integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0);
  gl.Uniform1i(1, width);
  for (GLint slice = 0; slice < depth; ++slice) {
    if (!attachDepth(gl, transfer, slice)) return false;
    gl.Uniform1i(2, slice * width * height);
    gl.DrawArrays(GL_TRIANGLES, 0, 3);
  }
  return true;
}

}  // namespace vernier::interop::gl
