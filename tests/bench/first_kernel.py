"""first_kernel.py BUILD-FOLDER NVIDIA-TOOLKIT [NVVM-IR...]: how soon a small kernel is ready, beside NVIDIA's compiler.

Each time is taken in a new process, after its libraries are loaded and its context is made.
"""

import ctypes
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

ROUNDS = 9
ELEMENTWISE = b"""extern "C" __global__ void axpy(const float* x, float* y, float a, long long n) {
  const long long step = (long long)gridDim.x * blockDim.x;
  for (long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += step) y[i] += a * x[i];
}"""


class Times(NamedTuple):
    """In milliseconds. Processor time includes that of child processes."""

    wall: float
    processor: float


class Library:
    """Raises for a call that does not return 0."""

    def __init__(self, path: Path) -> None:
        self.library = ctypes.CDLL(str(path))

    def call(self, name: str, *arguments: Any) -> None:
        if status := self.library[name](*arguments):
            raise RuntimeError(f"{name} returned {status}")

    def create(self, name: str, *arguments: Any) -> ctypes.c_void_p:
        handle = ctypes.c_void_p()
        self.call(name, ctypes.byref(handle), *arguments)
        return handle

    def result(self, name: str, program: ctypes.c_void_p) -> bytes:
        size = ctypes.c_size_t()
        self.call(name + "Size", program, ctypes.byref(size))
        text = ctypes.create_string_buffer(size.value)
        self.call(name, program, text)
        return text.value


def find(toolkit: Path, name: str) -> Path | None:
    folders = ("bin", "lib64", "lib", "nvvm/lib64", "nvvm/libdevice", "include", "targets/x86_64-linux/include")
    return next((path for folder in folders for path in sorted((toolkit / folder).glob(name))), None)


def files_for(toolkit: Path, source: str) -> list[Path | None]:
    names = ["libnvrtc.so*"] if source == "nvrtc" else ["libnvvm.so*", "libdevice*.bc"]
    return [find(toolkit, name) for name in names]


def nvrtc_compiler(path: Path, architecture: bytes) -> Callable[[], bytes]:
    nvrtc = Library(path)

    def run() -> bytes:
        program = nvrtc.create("nvrtcCreateProgram", ELEMENTWISE, b"axpy.cu", 0, None, None)
        nvrtc.call("nvrtcCompileProgram", program, 2, (ctypes.c_char_p * 2)(architecture, b"-ftz=true"))
        return nvrtc.result("nvrtcGetPTX", program)

    return run


def nvvm_compiler(path: Path, libdevice: bytes, ir: bytes) -> Callable[[], bytes]:
    nvvm = Library(path)

    def run() -> bytes:
        options = (ctypes.c_char_p * 2)(b"-arch=compute_86", b"-opt=3")
        program = nvvm.create("nvvmCreateProgram")
        nvvm.call("nvvmAddModuleToProgram", program, ir, ctypes.c_size_t(len(ir)), None)
        nvvm.call("nvvmLazyAddModuleToProgram", program, libdevice, ctypes.c_size_t(len(libdevice)), None)
        nvvm.call("nvvmVerifyProgram", program, 2, options)
        nvvm.call("nvvmCompileProgram", program, 2, options)
        return nvvm.result("nvvmGetCompiledResult", program)

    return run


def loader(toolkit: Path) -> Callable[[bytes], object]:
    driver = Library(toolkit / "lib64/libcuda.so.1")
    driver.call("cuInit", 0)
    driver.call("cuCtxSetCurrent", driver.create("cuDevicePrimaryCtxRetain", 0))

    def load(ptx: bytes) -> None:
        module = driver.create("cuModuleLoadData", ptx)
        for name in re.findall(rb"\.entry (\w+)", ptx):
            driver.call("cuFuncLoad", driver.create("cuModuleGetFunction", module, name))

    return load


def assembler(toolkit: Path) -> Callable[[bytes], object]:
    def assemble(ptx: bytes) -> None:
        Path("kernel.ptx").write_bytes(ptx)
        subprocess.run([toolkit / "bin/ptxas", "-arch=sm_86", "kernel.ptx"], check=True)

    return assemble


def now() -> Times:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Times(1e3 * time.perf_counter(), 1e3 * (time.process_time() + children.ru_utime + children.ru_stime))


def print_time_since(start: Times) -> None:
    print(*(after - before for before, after in zip(start, now(), strict=True)))


def time_once(side: str, toolkit: Path, source: str) -> None:
    files = [path for path in files_for(toolkit, source) if path]
    finish = loader(toolkit) if side == "ours" else assembler(toolkit)
    if source != "nvrtc":
        to_ptx = nvvm_compiler(files[0], files[1].read_bytes(), Path(source).read_bytes())
    else:
        to_ptx = nvrtc_compiler(files[0], b"-arch=compute_86" if side == "ours" else b"-arch=sm_86")
    start = now()
    # Those who call NVRTC keep its results themselves, as CuPy does.
    kept = Path(f"{side}.ptx")
    ptx = kept.read_bytes() if source == "nvrtc" and kept.exists() else to_ptx()
    # For a real architecture, NVIDIA's NVRTC has made the cubin already.
    if side == "ours" or source != "nvrtc":
        finish(ptx)
    print_time_since(start)
    kept.write_bytes(ptx)


def time_in_child(side: str, toolkit: Path, source: str, folder: str) -> Times:
    variables = {"SCALE_DEVICE": "host", "SCALE_CACHE_DIR": f"{folder}/cache", "CUDA_CACHE_DISABLE": "1"}
    command = [sys.executable, os.path.abspath(__file__), "--once", side, str(toolkit), source]
    return Times(*map(float, subprocess.check_output(command, cwd=folder, env=os.environ | variables).split()))


def median(samples: list[Times]) -> Times:
    return Times(*map(statistics.median, zip(*samples, strict=True)))


def compare(build: Path, peer: Path, source: str) -> None:
    has_peer = all(files_for(peer, source)) and (source == "nvrtc" or find(peer, "ptxas"))
    first, cached, theirs = [], [], []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            first.append(time_in_child("ours", build, source, folder))
            cached.append(time_in_child("ours", build, source, folder))
            if has_peer:
                theirs.append(time_in_child("theirs", peer, source, folder))
    what = (
        "An elementwise kernel through NVRTC" if source == "nvrtc" else f"Numba's {Path(source).stem} through libnvvm"
    )
    report(what, first, cached, theirs, peer)


def report(title: str, first: list[Times], cached: list[Times], theirs: list[Times], peer: Path) -> None:
    print(title)
    rows = {"with an empty cache": first, "again, in a new process": cached, "NVIDIA's compiler": theirs}
    for name, samples in rows.items():
        if samples:
            print("  {}: {:.1f} ms, {:.1f} ms of CPU time".format(name, *median(samples)))
    if theirs:
        ratios = [ours / other for ours, other in zip(median(first), median(theirs), strict=True)]
        print("  a first kernel takes {:.2f} times NVIDIA's time, and {:.2f} times its CPU time".format(*ratios))
    else:
        print(f"  NVIDIA's compiler is skipped, since {peer} lacks it")


if __name__ == "__main__":
    if sys.argv[1] == "--once":
        time_once(sys.argv[2], Path(sys.argv[3]), sys.argv[4])
    else:
        for each in ["nvrtc", *map(os.path.abspath, sys.argv[3:])]:
            compare(Path(sys.argv[1]).absolute(), Path(sys.argv[2]).absolute(), each)
