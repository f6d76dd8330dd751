"""Numba compiles kernels through libnvvm and libdevice, links one with C++ from NVRTC, and launches them."""

import math
import warnings

import numpy as np
from numba import cuda, float32, int32
from numpy.testing import assert_allclose, assert_array_equal

# The grids here are too small to fill a GPU, and the arrays are the host's.
warnings.filterwarnings("ignore", "Grid size|Host array")

BLOCKS = 2
WARPS = 2
THREADS = 32 * WARPS
SOURCE = """
#include <cuda_fp16.h>
extern "C" __device__ int nearest_half(float* result, float x) {
  *result = __half2float(__float2half(x));
  return 0;
}
"""
nearest_half = cuda.declare_device("nearest_half", float32(float32))


@cuda.jit
def sum_waves(total, angles):
    sums = cuda.shared.array(WARPS, float32)
    angle = angles[cuda.grid(1)]
    value = math.sin(angle) * math.exp(-angle)
    for step in (16, 8, 4, 2, 1):
        value += cuda.shfl_down_sync(0xFFFFFFFF, value, step)
    if cuda.laneid == 0:
        sums[cuda.threadIdx.x // 32] = value
    cuda.syncthreads()
    if cuda.threadIdx.x == 0:
        cuda.atomic.add(total, 0, sums[0] + sums[1])


@cuda.jit(link=[cuda.CUSource(SOURCE)])
def round_to_halves(values):
    values[cuda.grid(1)] = nearest_half(values[cuda.grid(1)])


@cuda.jit((int32[::1],))
def reverse(values):
    other = values[values.size - 1 - cuda.grid(1)]
    cuda.cg.this_grid().sync()
    values[cuda.grid(1)] = other


@cuda.jit(debug=True, opt=False)
def divide(values):
    values[0] = 1 // values[0]


angles = np.linspace(0, 3, BLOCKS * THREADS, dtype=np.float32)
total = np.zeros(1, np.float32)
sum_waves[BLOCKS, THREADS](total, angles)
assert_allclose(total[0], np.sum(np.sin(angles) * np.exp(-angles), dtype=np.float64), rtol=1e-5)

on_device = cuda.to_device(angles)
round_to_halves[BLOCKS, THREADS](on_device)
assert_array_equal(on_device.copy_to_host(), angles.astype(np.float16))

numbers = np.arange(BLOCKS * THREADS, dtype=np.int32)
reverse[BLOCKS, THREADS](numbers)
assert_array_equal(numbers, np.arange(BLOCKS * THREADS)[::-1])

with np.testing.assert_raises(ZeroDivisionError):
    divide[1, 1](np.zeros(1, np.int32))
