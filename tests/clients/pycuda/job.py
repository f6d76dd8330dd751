"""PyCUDA compiles a module, launches it in each of its ways, and computes with its arrays."""

import numpy as np
import pycuda.autoinit  # noqa: F401
from numpy.testing import assert_allclose, assert_array_equal
from pycuda import compiler, curandom, driver, gpuarray

SOURCE = """
__constant__ float offset;

__global__ void transpose(float* to, const float* from, int size) {
  __shared__ float tile[16][17];
  tile[threadIdx.y][threadIdx.x] = from[(blockIdx.y * 16 + threadIdx.y) * size + blockIdx.x * 16 + threadIdx.x];
  __syncthreads();
  to[(blockIdx.x * 16 + threadIdx.y) * size + blockIdx.y * 16 + threadIdx.x] = tile[threadIdx.x][threadIdx.y] + offset;
}
"""
SIZE = 64
GRID = (SIZE // 16, SIZE // 16)
BLOCK = (16, 16, 1)

module = compiler.SourceModule(SOURCE)
transpose = module.get_function("transpose")
driver.memcpy_htod(module.get_global("offset")[0], np.array([0.5], np.float32))
matrix = np.arange(SIZE * SIZE, dtype=np.float32).reshape(SIZE, SIZE)

result = np.zeros_like(matrix)
transpose(driver.Out(result), driver.In(matrix), np.int32(SIZE), grid=GRID, block=BLOCK)
assert_array_equal(result, matrix.T + 0.5)

source = gpuarray.to_gpu(result)
target = gpuarray.empty_like(source)
stream = driver.Stream()
transpose.prepare("PPi").prepared_async_call(GRID, BLOCK, stream, target.gpudata, source.gpudata, SIZE)
stream.synchronize()
assert_array_equal(target.get(), matrix + 1)

assert_array_equal((2 * target + 3).get(), 2 * (matrix + 1) + 3)
assert_allclose(gpuarray.sum(target).get(), (matrix + 1).sum(dtype=np.float64), rtol=1e-6)

# This comes from cuRAND. The first direction vector of Sobol's sequence is the powers of two.
directions = curandom.generate_direction_vectors(1, curandom.direction_vector_set.VECTOR_32).get()
assert_array_equal(directions[0].view(np.uint32), 2 ** np.arange(31, -1, -1))
