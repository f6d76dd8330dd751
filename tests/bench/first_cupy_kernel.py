"""first_cupy_kernel.py BUILD-FOLDER NVIDIA-TOOLKIT PYTHON: how soon CuPy has the result of a kernel that it generates.

PYTHON has CuPy. NVIDIA's NVRTC is given the source and the options that CuPy gave to ours.
"""

import ctypes
import importlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from first_kernel import ROUNDS, Library, Times, find, now, print_time_since, report

OPERATIONS: dict[str, Callable[[Any], Any]] = {
    "sum of two arrays": lambda array: array + array,
    "transposed copy to complex": lambda array: array.T.astype("D", order="C"),
}


def time_ours(operation: str) -> None:
    cupy, numpy = map(importlib.import_module, ("cupy", "numpy"))
    values = numpy.arange(60, dtype="f").reshape(3, 4, 5)
    array = cupy.asarray(values)
    compiler = cupy.cuda.compiler
    compile_kernel = compiler.compile_using_nvrtc

    def record(source: str, options: list[str], *others: Any, **named: Any) -> Any:
        Path("kernel.json").write_text(json.dumps([source, options]))
        return compile_kernel(source, options, *others, **named)

    compiler.compile_using_nvrtc = record
    start = now()
    result = OPERATIONS[operation](array)
    cupy.cuda.runtime.deviceSynchronize()
    print_time_since(start)
    numpy.testing.assert_array_equal(result.get(), OPERATIONS[operation](values))


def time_theirs(path: Path, headers: Path) -> None:
    source, options = json.loads(Path("kernel.json").read_text())
    own = [word for word in options if not Path(word.removeprefix("-I"), "vernier").exists()]
    words = [word.encode() for word in (f"-I{headers}", *own, "-arch=sm_86")]
    nvrtc = Library(path)
    start = now()
    program = nvrtc.create("nvrtcCreateProgram", source.encode(), b"kernel.cu", 0, None, None)
    nvrtc.call("nvrtcCompileProgram", program, len(words), (ctypes.c_char_p * len(words))(*words))
    print_time_since(start)


def time_in_child(launcher: list[str | Path], arguments: list[str | Path], folder: str) -> Times:
    caches = {"SCALE_CACHE_DIR": f"{folder}/cache", "CUPY_CACHE_DIR": f"{folder}/cupy", "CUDA_CACHE_DISABLE": "1"}
    command = [*launcher, "-B", os.path.abspath(__file__), *arguments]
    return Times(*map(float, subprocess.check_output(command, cwd=folder, env=os.environ | caches).split()))


def compare(build: Path, peer: Path, python: Path, operation: str) -> None:
    nvrtc, header = find(peer, "libnvrtc.so*"), find(peer, "cuda_fp16.h")
    launcher: list[str | Path] = [build / "bin/scaleenv", "--device=host", python]
    first, cached, theirs = [], [], []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            first.append(time_in_child(launcher, ["--ours", operation], folder))
            cached.append(time_in_child(launcher, ["--ours", operation], folder))
            if nvrtc and header:
                theirs.append(time_in_child([sys.executable], ["--theirs", nvrtc, header.parent], folder))
    report(f"CuPy's {operation}", first, cached, theirs, peer)


if __name__ == "__main__":
    if sys.argv[1] == "--ours":
        time_ours(sys.argv[2])
    elif sys.argv[1] == "--theirs":
        time_theirs(Path(sys.argv[2]), Path(sys.argv[3]))
    else:
        for each in OPERATIONS:
            compare(Path(sys.argv[1]).absolute(), Path(sys.argv[2]).absolute(), Path(sys.argv[3]).absolute(), each)
