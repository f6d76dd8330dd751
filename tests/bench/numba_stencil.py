"""numba_stencil.py: a CUDA stencil on the CPU beside the same loop under njit(parallel=True).

It also leaves the NVVM IR of two small kernels in the current folder, for first_kernel.py.
"""

import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy
from numba import cuda

ROUNDS = 15
SIZE = 4000


def add(left: Any, right: Any, sums: Any) -> None:
    i = cuda.grid(1)
    if i < sums.size:
        sums[i] = left[i] + right[i]


def rows_along_x(old: Any, new: Any) -> None:
    i, j = cuda.grid(2)
    if 0 < i < old.shape[0] - 1 and 0 < j < old.shape[1] - 1:
        new[i, j] = 0.25 * (old[i - 1, j] + old[i + 1, j] + old[i, j - 1] + old[i, j + 1])


def rows_along_y(old: Any, new: Any) -> None:
    j, i = cuda.grid(2)
    if 0 < i < old.shape[0] - 1 and 0 < j < old.shape[1] - 1:
        new[i, j] = 0.25 * (old[i - 1, j] + old[i + 1, j] + old[i, j - 1] + old[i, j + 1])


def as_a_loop(old: Any, new: Any) -> None:
    for i in numba.prange(1, old.shape[0] - 1):
        for j in range(1, old.shape[1] - 1):
            new[i, j] = 0.25 * (old[i - 1, j] + old[i + 1, j] + old[i, j - 1] + old[i, j + 1])


def write_ir(name: str, function: Callable[..., None], *types: Any) -> None:
    kernel = cuda.jit(function)
    kernel.compile(types)
    Path(f"{name}.ll").write_text(kernel.inspect_llvm(types))


def milliseconds(step: Callable[[], object]) -> float:
    # The other side's threads may still be spinning.
    time.sleep(0.05)
    step()
    start = time.perf_counter()
    for _ in range(5):
        step()
    return (time.perf_counter() - start) * 1e3 / 5


def compare(function: Callable[..., None], element: str) -> None:
    old = numpy.random.default_rng(1).random((SIZE, SIZE), element)
    new = numpy.zeros_like(old)
    on_device = cuda.to_device(old), cuda.to_device(new)
    kernel = cuda.jit(function)[(SIZE // 16, SIZE // 16), (16, 16)]
    loop = numba.njit(parallel=True)(as_a_loop)

    def launch() -> None:
        kernel(*on_device)
        cuda.synchronize()

    rounds = [(milliseconds(launch), milliseconds(lambda: loop(old, new))) for _ in range(ROUNDS)]
    numpy.testing.assert_array_equal(on_device[1].copy_to_host(), new)
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"{function.__name__}, {element}: {ours:.2f} ms, njit {theirs:.2f} ms: {theirs / ours:.2f} times its speed")


if __name__ == "__main__":
    write_ir("sum", add, *[numba.float32[::1]] * 3)
    write_ir("stencil", rows_along_x, *[numba.float32[:, ::1]] * 2)
    for stencil in rows_along_x, rows_along_y:
        for each in "float32", "float64":
            compare(stencil, each)
