"""Takes CuPy through NVRTC, its built-in CUB, Thrust and cuRAND kernels, and each library, and compares with NumPy."""

import cupy
import numpy
from numpy.testing import assert_allclose, assert_array_equal

random = numpy.random.default_rng(1)
values = random.standard_normal(1000, dtype=numpy.float32)
matrix = random.standard_normal((12, 12))


def check_generated_kernels() -> None:
    assert_allclose(cupy.tanh(cupy.asarray(values)).get(), numpy.tanh(values), rtol=1e-5)
    halves = values.astype(numpy.float16)
    assert_array_equal((cupy.asarray(halves) * 3).get(), halves * 3)


def check_raw_kernel() -> None:
    source = """
    extern "C" __global__ void mirror(const float* in, float* out) {
      __shared__ float tile[100];
      tile[threadIdx.x] = in[blockIdx.x * 100 + threadIdx.x];
      __syncthreads();
      out[blockIdx.x * 100 + threadIdx.x] = tile[99 - threadIdx.x];
    }"""
    mirrored = cupy.empty((10, 100), cupy.float32)
    cupy.RawKernel(source, "mirror")((10,), (100,), (cupy.asarray(values), mirrored))
    assert_array_equal(mirrored.get(), values.reshape(10, 100)[:, ::-1])


def check_cub_and_thrust() -> None:
    assert_allclose(cupy.asarray(values).sum().get(), values.sum(dtype=numpy.float64), atol=1e-3)
    assert_array_equal(cupy.sort(cupy.asarray(values)).get(), numpy.sort(values))


def check_linear_algebra() -> None:
    on_device = cupy.asarray(matrix)
    assert_allclose((on_device @ on_device).get(), matrix @ matrix, atol=1e-12)
    assert_allclose(cupy.linalg.solve(on_device, on_device[0]).get(), numpy.linalg.solve(matrix, matrix[0]), atol=1e-10)


def check_fourier_transform() -> None:
    assert_allclose(cupy.fft.rfft(cupy.asarray(values)).get(), numpy.fft.rfft(values), atol=1e-3)


def check_random_numbers() -> None:
    # The first draws through cuRAND's host API, and the second through its device API.
    for drawn in cupy.random.RandomState(1).standard_normal(4000), cupy.random.default_rng(1).standard_normal(4000):
        assert_allclose([drawn.get().mean(), drawn.get().std()], [0, 1], atol=0.1)


check_generated_kernels()
check_raw_kernel()
check_cub_and_thrust()
check_linear_algebra()
check_fourier_transform()
check_random_numbers()
print(f"CuPy {cupy.__version__} agrees with NumPy")
