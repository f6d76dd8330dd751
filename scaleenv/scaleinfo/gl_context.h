// An OpenGL context with no window. EGL is opened at run time, so that scaleinfo also starts on a machine that has
// none.
#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

bool makeGlContextCurrent();

/// Only once there is a context.
extern PFNEGLGETPROCADDRESSPROC findGlFunction;
#define GL_CALL(NAME) reinterpret_cast<decltype(&NAME)>(findGlFunction(#NAME))
