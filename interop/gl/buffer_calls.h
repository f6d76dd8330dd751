// Asking about the buffer that is bound to kBufferTarget, and moving its bytes, whatever its storage allows.
#pragma once

#include <span>

#include "interop/gl/functions.h"

namespace vernier::interop::gl {

inline constexpr GLenum kBufferTarget = GL_COPY_READ_BUFFER;

GLint64 bufferParameter(const Functions& gl, GLenum name);
/// Whether it can be mapped with these GL_MAP bits.
bool canMap(const Functions& gl, GLbitfield access);
bool isImmutable(const Functions& gl);

Status readBuffer(const Functions& gl, std::span<char> bytes);
void writeBuffer(const Functions& gl, std::span<const char> bytes);
/// To and from another buffer, as the GL device's work.
void copyFromBuffer(const Functions& gl, GLuint to, GLsizeiptr bytes);
void copyToBuffer(const Functions& gl, GLuint from, GLsizeiptr bytes);

/// Whether the CPU's calls and the GL device see different storage. An export does that to a buffer that Mesa's
/// threaded driver has orphaned before: it moves the storage, and the CPU's calls stay with the old one.
bool hasSplitStorage(const Functions& gl);
/// Gives the buffer new storage in VRAM, with the contents that the GL device sees. Fails if it is immutable.
Status renewStorage(const Functions& gl);

}  // namespace vernier::interop::gl
