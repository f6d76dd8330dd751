"""Warp runs kernels that it compiles, their gradients and graphs, and the kernels in its own fat binaries."""

# Warp's types are calls, such as wp.array(dtype=float).
# mypy: disable-error-code=valid-type

import numpy as np
import warp as wp

DEVICE = "cuda:0"
ROWS = 8
COLUMNS = 64


@wp.kernel
def sum_cubes(values: wp.array(dtype=float), total: wp.array(dtype=float)) -> None:
    value = values[wp.tid()]
    wp.atomic_add(total, 0, value * value * value)


@wp.kernel(enable_backward=False)
def sum_rows(matrix: wp.array2d(dtype=float), sums: wp.array(dtype=float)) -> None:
    row = wp.tid()
    wp.tile_store(sums, wp.tile_sum(wp.tile_load(matrix[row], shape=COLUMNS)), offset=row)


def check_gradient() -> None:
    given = np.linspace(0, 1, 1000, dtype=np.float32)
    values = wp.array(given, requires_grad=True)
    total = wp.zeros(1, dtype=float, requires_grad=True)
    with wp.Tape() as tape:
        wp.launch(sum_cubes, dim=len(given), inputs=[values, total])
    tape.backward(loss=total)
    np.testing.assert_allclose(total.numpy()[0], np.sum(given**3), rtol=1e-4)
    np.testing.assert_allclose(values.grad.numpy(), 3 * given**2, rtol=1e-5)


def check_graph() -> None:
    values = wp.array([1.0, 2.0], dtype=float)
    total = wp.zeros(1, dtype=float)
    with wp.ScopedCapture(force_module_load=False) as capture:
        wp.launch(sum_cubes, dim=2, inputs=[values, total])
    for _ in range(3):
        wp.capture_launch(capture.graph)
    np.testing.assert_equal(total.numpy()[0], 27)


def check_tiles() -> None:
    given = np.arange(ROWS * COLUMNS, dtype=np.float32).reshape(ROWS, COLUMNS)
    sums = wp.zeros(ROWS, dtype=float)
    wp.launch_tiled(sum_rows, dim=[ROWS], inputs=[wp.array(given), sums], block_dim=256)
    np.testing.assert_array_equal(sums.numpy(), given.sum(axis=1))


def check_prebuilt_scan() -> None:
    given = np.random.default_rng(1).integers(0, 100, 10000, dtype=np.int32)
    sums = wp.zeros(len(given), dtype=int)
    wp.utils.array_scan(wp.array(given), sums)
    np.testing.assert_array_equal(sums.numpy(), np.cumsum(given))


if __name__ == "__main__":
    wp.set_device(DEVICE)
    check_gradient()
    check_graph()
    check_tiles()
    check_prebuilt_scan()
