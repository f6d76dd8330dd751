"""Animates a Julia set. A kernel draws each frame into an OpenGL texture, and the picture never passes through Python.

Run it with `scaleenv python julia.py`. It needs cuda-bindings, moderngl, numpy, pillow and pyglfw.
"""

import argparse
import cmath
import itertools
import os

import glfw
import moderngl
import numpy as np
from cuda.bindings import driver, nvrtc
from PIL import Image

WIDTH, HEIGHT = 960, 540
TILE = 16
OFF_SCREEN_FRAMES = 60
GL_TEXTURE_2D = 0x0DE1

KERNEL = b"""
extern "C" __global__ void draw(cudaSurfaceObject_t picture, int width, int height, float2 c) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  const int limit = 64;
  const float scale = 2.25f / height;
  float2 z = make_float2((x - width / 2) * scale, (y - height / 2) * scale);
  int steps = 0;
  for (; steps < limit && z.x * z.x + z.y * z.y < 4; ++steps)
    z = make_float2(z.x * z.x - z.y * z.y + c.x, 2 * z.x * z.y + c.y);

  const float heat = steps / float(limit);
  const uchar4 colour = make_uchar4(255 * heat, 255 * heat * heat, 255 * sqrtf(heat) * (1 - heat), 255);
  surf2Dwrite(colour, picture, x * sizeof colour, y);
}
"""


def checked(results):
    """Each call of the bindings returns its status, and then its results."""
    status, *values = results
    if status != 0:
        raise RuntimeError(status.name)
    return values[0] if len(values) == 1 else values


def compile_kernel():
    program = checked(nvrtc.nvrtcCreateProgram(KERNEL, b"julia.cu", 0, [], []))
    if nvrtc.nvrtcCompileProgram(program, 0, [])[0] != 0:
        log = bytes(checked(nvrtc.nvrtcGetProgramLogSize(program)))
        checked(nvrtc.nvrtcGetProgramLog(program, log))
        raise RuntimeError(log.decode())
    ptx = bytes(checked(nvrtc.nvrtcGetPTXSize(program)))
    checked(nvrtc.nvrtcGetPTX(program, ptx))
    checked(nvrtc.nvrtcDestroyProgram(program))
    return checked(driver.cuModuleLoadData(ptx))


def draw(kernel, resource, c):
    """The texture is the kernel's from the map to the unmap, and then OpenGL's again."""
    checked(driver.cuGraphicsMapResources(1, resource, 0))
    description = driver.CUDA_RESOURCE_DESC()
    description.resType = driver.CUresourcetype.CU_RESOURCE_TYPE_ARRAY
    description.res.array.hArray = checked(driver.cuGraphicsSubResourceGetMappedArray(resource, 0, 0))
    surface = checked(driver.cuSurfObjectCreate(description))

    arguments = [np.array(value) for value in (np.uint64(surface), np.int32(WIDTH), np.int32(HEIGHT), np.complex64(c))]
    addresses = np.array([argument.ctypes.data for argument in arguments], np.uint64)
    grid = ((WIDTH + TILE - 1) // TILE, (HEIGHT + TILE - 1) // TILE, 1)
    checked(driver.cuLaunchKernel(kernel, *grid, TILE, TILE, 1, 0, 0, addresses.ctypes.data, 0))
    checked(driver.cuStreamSynchronize(0))

    checked(driver.cuSurfObjectDestroy(surface))
    checked(driver.cuGraphicsUnmapResources(1, resource, 0))


def open_window():
    """Gives None where there is no display."""
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")) or not glfw.init():
        return None
    glfw.window_hint(glfw.RESIZABLE, False)
    window = glfw.create_window(WIDTH, HEIGHT, "Julia set", None, None)
    if not window:
        return None
    glfw.make_context_current(window)
    glfw.swap_interval(1)
    return window


def main():
    parser = argparse.ArgumentParser(description="Animates a Julia set in an OpenGL texture.")
    parser.add_argument("--headless", action="store_true", help="open no window")
    parser.add_argument("--frames", type=int, help="stop after this many")
    parser.add_argument("--output", help="save the last frame in this file")
    options = parser.parse_args()

    window = None if options.headless else open_window()
    if window:
        gl = moderngl.create_context()
    else:
        gl = moderngl.create_context(standalone=True, backend="egl")
        options.frames = options.frames or OFF_SCREEN_FRAMES
        options.output = options.output or "julia.png"
    texture = gl.texture((WIDTH, HEIGHT), 4)
    framebuffer = gl.framebuffer(texture)

    checked(driver.cuInit(0))
    device = checked(driver.cuDeviceGet(0))
    checked(driver.cuCtxSetCurrent(checked(driver.cuDevicePrimaryCtxRetain(device))))
    module = compile_kernel()
    kernel = checked(driver.cuModuleGetFunction(module, b"draw"))
    flags = driver.CUgraphicsRegisterFlags.CU_GRAPHICS_REGISTER_FLAGS_SURFACE_LDST
    resource = checked(driver.cuGraphicsGLRegisterImage(texture.glo, GL_TEXTURE_2D, flags))

    for frame in range(options.frames) if options.frames else itertools.count():
        draw(kernel, resource, cmath.rect(0.7885, 2.5 + frame / 200))
        if window:
            gl.copy_framebuffer(gl.screen, framebuffer)
            glfw.swap_buffers(window)
            glfw.poll_events()
            if glfw.window_should_close(window):
                break

    if options.output:
        # OpenGL's rows go from the bottom up.
        Image.frombytes("RGBA", texture.size, texture.read(), "raw", "RGBA", 0, -1).save(options.output)
        print("Saved", options.output)
    checked(driver.cuGraphicsUnregisterResource(resource))
    checked(driver.cuModuleUnload(module))
    checked(driver.cuDevicePrimaryCtxRelease(device))


if __name__ == "__main__":
    main()
