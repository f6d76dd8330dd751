"""The processor time and the memory that nvcc needs, for the CPU and one AMD target, beside NVIDIA's for sm_86."""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
FEW_RETURNS, MANY_RETURNS = 100, 600
SORT = """#include <thrust/device_vector.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

int main() {
  thrust::device_vector<int> keys(1000);
  thrust::device_vector<float> values(keys.size());
  thrust::sequence(keys.rbegin(), keys.rend());
  thrust::sequence(values.begin(), values.end());
  thrust::sort_by_key(keys.begin(), keys.end(), values.begin());
  return values.back() == 0 ? 0 : 1;
}
"""


class Cost(NamedTuple):
    """Of a command and all that it starts. The memory is that of the largest process."""

    seconds: float
    mebibytes: float


class Source(NamedTuple):
    path: Path
    options: list[str]


class Costs(NamedTuple):
    """None stands for a compiler that is missing or refuses the file."""

    ours: Cost | None
    theirs: Cost | None


class Bench:
    """Holds the two commands, and writes into a folder that the caller owns."""

    def __init__(self, build: Path, target: str, folder: Path) -> None:
        self.ours = [str(build / "bin/nvcc"), f"-arch={target}"]
        peer = find_nvidias_nvcc()
        self.theirs = [str(peer), "-arch=sm_86"] if peer else None
        self.folder = folder

    def measure(self, source: Source, runs: int = 1) -> Costs:
        """The compilers take turns, and each one's best run counts."""
        ours, theirs = [], []
        for _ in range(runs):
            ours.append(self.cost_of(self.ours, source))
            theirs.append(self.cost_of(self.theirs, source) if self.theirs else None)
        return Costs(min(filter(None, ours), default=None), min(filter(None, theirs), default=None))

    def cost_of(self, nvcc: list[str], source: Source) -> Cost | None:
        command = [*nvcc, *source.options, "-c", str(source.path), "-o", str(self.folder / "object.o")]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024) if status == 0 else None


def find_nvidias_nvcc() -> Path | None:
    for folder in [*os.get_exec_path(), "/usr/local/cuda/bin"]:
        nvcc = Path(folder, "nvcc")
        if os.access(nvcc, os.X_OK) and b"Vernier" not in subprocess.check_output([nvcc, "--version"]):
            return nvcc
    return None


def print_row(name: str, costs: Costs) -> None:
    cells = [f"{cost.seconds:8.2f} s {cost.mebibytes:5.0f} MiB" if cost else f"{'-':>20}" for cost in costs]
    ratio = f"{costs.ours.seconds / costs.theirs.seconds:6.2f}" if costs.ours and costs.theirs else ""
    print(f"{name[-44:]:44} {cells[0]} {cells[1]} {ratio}", flush=True)


def many_returns(count: int) -> str:
    steps = "".join(
        f"    x = x * 1664525u + table[{step}]; if (x % 1024 == {step}) return x / 8 + {step};\n"
        for step in range(1, count + 1)
    )
    return f"""__host__ __device__ int search(const int* table, unsigned x) {{
  for (int round = 0; round < table[0]; ++round) {{
{steps}  }}
  return 0;
}}
__global__ void searchAll(const int* table, int* out) {{ out[threadIdx.x] = search(table, threadIdx.x); }}
int searchOnHost(const int* table) {{ return search(table, 0); }}
"""


def measure_programs(bench: Bench) -> bool:
    options = ["-O2", "-std=c++20", f"-I{ROOT}", "-x", "cu"]
    small = [ROOT / "samples/hello/hello.cu", ROOT / "samples/reaction_diffusion/simulation.cu", HERE / "kernels.inc"]
    rows = [(Source(path, options), 3) for path in small]
    texts = {"sort_by_key.cu": SORT} | {
        f"{each}_returns.cu": many_returns(each) for each in (FEW_RETURNS, MANY_RETURNS)
    }
    for name, text in texts.items():
        (bench.folder / name).write_text(text)
        rows.append((Source(bench.folder / name, []), 1 if text is SORT else 2))
    results = []
    for source, runs in rows:
        results.append(bench.measure(source, runs))
        print_row(source.path.name, results[-1])
    growth = [
        f"{many.seconds / few.seconds:.1f}" if few and many else "-" for few, many in zip(*results[-2:], strict=True)
    ]
    print(f"{f'growth for {MANY_RETURNS // FEW_RETURNS} times the returns':44} {growth[0]:>8} {growth[1]:>20}")
    return all(each.ours for each in results)


def corpus_sources(package: Path) -> Iterator[Source]:
    """Each .cu file of which a sample's Makefile makes an object."""
    rows = (ROOT / "tests/corpus/samples.tsv").read_text().splitlines()
    for folder in (package / "Samples" / row.split("\t")[1] for row in rows if not row.startswith("#")):
        makefile = (folder / "Makefile").read_text() if (folder / "Makefile").exists() else ""
        options = [f"-I{package}/Common", f"-I{package}/Common/UtilNPP", f"-I{folder}", f"-I{folder}/inc"]
        options += ["-rdc=true"] if re.search(r" -dc |-rdc", makefile) else []
        options += ["-Xcompiler", "-fopenmp"] if "-fopenmp" in makefile else []
        for name in re.findall(r"^\S+\.o: ?(\S+\.cu)\b", makefile, re.MULTILINE):
            yield Source(folder / name, options)


def total(costs: list[Cost]) -> Cost | None:
    return Cost(sum(each.seconds for each in costs), max(each.mebibytes for each in costs)) if costs else None


def measure_corpus(bench: Bench, package: Path, arguments: argparse.Namespace) -> bool:
    every = list(corpus_sources(package))
    chosen = random.Random(arguments.seed).sample(every, min(arguments.sample or len(every), len(every)))
    record = package.parent / "compile_times.json"
    known = json.loads(record.read_text()) if arguments.resume and record.exists() else {}
    results = []
    for source in chosen:
        name = str(source.path.relative_to(package / "Samples"))
        if name not in known:
            known[name] = bench.measure(source)
            record.write_text(json.dumps(known))
        results.append(Costs(*(Cost(*cost) if cost else None for cost in known[name])))
        print_row(name, results[-1])
    counted = [each for each in results if each.ours and (each.theirs or not bench.theirs)]
    sums = Costs(
        total([each.ours for each in counted if each.ours]), total([each.theirs for each in counted if each.theirs])
    )
    print_row(f"{len(counted)} files of the corpus's {len(every)}", sums)
    refused = sum(each.ours is None for each in results)
    only_ours = len(chosen) - len(counted) - refused
    print(f"Of the {len(chosen)} that were tried, our nvcc refused {refused}, and only NVIDIA's refused {only_ours}.")
    return not any(each.theirs and not each.ours for each in results)


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench-compile", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--only", choices=["programs", "corpus"], help="leave out the other part")
    parser.add_argument("--sample", type=int, metavar="N", help="take N of the corpus's files at random, and not all")
    parser.add_argument("--seed", type=int, default=1, help="of that choice (1)")
    parser.add_argument("--resume", action="store_true", help="keep the last run's figures for the corpus's files")
    parser.add_argument("--target", default="gfx1100", help="the AMD target (gfx1100)")
    arguments = parser.parse_args()
    package = arguments.build.resolve() / "tests/corpus/package"
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.build.resolve(), arguments.target, Path(folder))
        if not bench.theirs:
            print("NVIDIA's nvcc is not installed, so the times stand alone.")
        print(f"{'user and system time, and peak memory':44} {'Vernier':>20} {'NVIDIA':>20} {'ratio':>6}")
        compiled = arguments.only == "corpus" or measure_programs(bench)
        if arguments.only != "programs" and package.exists():
            compiled &= measure_corpus(bench, package, arguments)
        elif arguments.only != "programs":
            print("The corpus is skipped, because NVIDIA's samples could not be fetched.")
    return 0 if compiled else 1


if __name__ == "__main__":
    sys.exit(main())
