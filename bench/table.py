"""Prints the table in docs/performance.md. It needs an NVIDIA GPU, the peers, and a built tree.

python3 bench/table.py [--build FOLDER] [launch|memory|accuracy|dispatch|sweep]...
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
SMALL = [4, 256, 16384, 1 << 20]
GIB = 1 << 30
SPACE = {"BX": [16, 32, 48, 64], "BY": [2, 4, 8, 16], "TX": [1, 2], "TY": [1, 2]}
Figures = dict[str, list[float]]


def run(*words: object) -> str:
    """Runs a program with every compiler's cache cold."""
    with tempfile.TemporaryDirectory() as cold:
        caches = {"POLYGPU_CACHE_DIR": cold, "CUPY_CACHE_DIR": cold, "CUDA_CACHE_DISABLE": "1"}
        return subprocess.check_output([*map(str, words)], env=os.environ | caches, text=True)


def figures(*words: object) -> Figures:
    """Each line's figures, by its name. They go to standard error too."""
    printed = run(*words)
    print(printed, end="", file=sys.stderr)
    lines = [line.split("\t") for line in printed.splitlines() if "\t" in line]
    return {line[0]: [float(figure) for figure in line[1:3]] for line in lines}


def peer(*words: object) -> dict[str, float]:
    found = figures(sys.executable, HERE / "peers.py", *words)
    return {name: values[0] for name, values in found.items()}


def row(what: str, target: str, cuda: str, opencl: str = "") -> None:
    print(f"| {what} | {target} | {cuda} | {opencl} |", flush=True)


def cost(pair: list[float]) -> str:
    return f"{pair[0] / pair[1]:.3f}x ({pair[0]:.3g} / {pair[1]:.3g} µs)"


def gain(pair: list[float]) -> str:
    return f"{pair[1] / pair[0]:.2f}x ({pair[0]:.3g} / {pair[1]:.3g} µs)"


def launch(build: Path) -> None:
    cuda = figures(build / "bench/launch", "cuda")
    peers = peer("launches")
    both = [cuda, figures(build / "bench/launch", "opencl")]
    row("Readied launch", "at most 1.03x bare", *(cost(it["launch"]) for it in both))
    row("From 8 threads", "at most 1.03x bare", *(cost(it["launch from 8 threads"]) for it in both))
    row("With no context current", "", cost(cuda["launch with no context current"]))
    row("Peers' launches", "slower", ", ".join(f"{k} {v:.3g} µs" for k, v in peers.items()))
    row("Sequence of 200 kernels", "2.7x as fast", *(gain(it["sequence"]) for it in both))


def memory(build: Path) -> None:
    both = [figures(build / "bench/memory", name) for name in ("cuda", "opencl")]
    for key, what, target in [
        ("upload", "Upload of 1 GiB", "4.5x"),
        ("ready", "The same, readying a list", "4.5x"),
        ("download", "Download of 1 GiB", "2x"),
    ]:
        pairs = [it[f"{key} {GIB}"] for it in both]
        rates = [f"{b / a:.2f}x ({GIB / a / 1e3:.3g} / {GIB / b / 1e3:.3g} GB/s)" for a, b in pairs]
        row(what, f"{target} as fast", *rates)
    for key, what in [
        ("upload", "Uploads of 4 B, 256 B, 16 KiB, 1 MiB"),
        ("upload and wait", "The same, against a bare copy and wait"),
        ("download", "Downloads of those sizes"),
    ]:
        lists = [[it[f"{key} {size}"] for size in SMALL] for it in both if f"{key} 4" in it]
        ratios = [", ".join(f"{a / b:.2f}x" for a, b in pairs) for pairs in lists]
        row(what, "at most 1.05x bare", *ratios)
    row("Allocating 16 MiB", "30x as fast", *(gain(it[f"allocate {16 << 20}"]) for it in both))


def accuracy(build: Path) -> None:
    cycles = [round((us - 0.85) * 1980) for us in (1, 3, 10, 100, 1000)]
    ours = figures(build / "bench/accuracy", *cycles)
    triton = peer("do_bench", *cycles)
    for count in cycles:
        (gated, truth), plain = ours[f"gated {count}"], ours[f"plain {count}"][0]
        others = f"plain events {plain - truth:+.2f}, do_bench {triton[str(count)] - truth:+.2f}"
        what = f"Timing a kernel of {truth:.4g} µs by CUPTI"
        row(what, "within 1 µs or 0.5%", f"{gated - truth:+.2f} µs ({others})")


def dispatch(build: Path) -> None:
    found = figures(build / "bench/dispatch")
    row("A hit in the disk cache", "at most 1.5x a bare load", cost(found["disk hit"]))
    row("The same, against a cubin in memory", "", cost(found["disk hit against memory"]))
    row("Dispatched call", "at most 1.1x bare", cost(found["dispatched call"]))
    row("Among 1,000 specialisations", "the same", cost(found["dispatched call among 1000"]))


def save_problem(size: int) -> None:
    random = np.random.default_rng(1)
    image, weights = random.random((size + 16,) * 2, "f4"), random.random((17, 17), "f4")
    spectrum = np.fft.rfft2(image.astype("f8"))
    spectrum *= np.fft.rfft2(weights.astype("f8"), image.shape).conj()
    np.save("answer.npy", np.fft.irfft2(spectrum)[:size, :size].astype("f4"))
    np.save("image.npy", image)
    np.save("filter.npy", weights)


def sweep(build: Path) -> None:
    words = [f"-D{name}={','.join(map(str, values))}" for name, values in SPACE.items()]
    words += ["--grid=ceil_div(4096,BX*TX),ceil_div(4096,BY*TY)", "--block=BX,BY", "--atol=1e-3"]
    words += ["--const=filter=filter.npy", "expect:answer.npy", "in:image.npy", "i32:4096"]
    command = [build / "src/cli/polygpu", "bench", HERE / "tunable.cu", "convolution", *words]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        save_problem(4096)
        alone = json.loads(run(*command, "--json", "--jobs=1"))["metadata"]["compile_seconds"]
        start = time.perf_counter()
        report = json.loads(run(*command, "--json"))
        seconds = time.perf_counter() - start
        together = report["metadata"]["compile_seconds"]
        what = f"Compiling 64 configurations on {len(os.sched_getaffinity(0))} cores"
        row(what, "9x one core", f"{alone / together:.1f}x ({together:.2f} / {alone:.1f} s)")
        theirs = peer("kernel_tuner", json.dumps(SPACE))
        os.chdir(HERE)
    # A few need too many registers for their block, and both sides must find the same number.
    ran = [one for one in report["results"] if one["invalidity"] != "constraints"]
    times = [one["measurements"][0]["value"] for one in ran if one["correctness"]]
    if not len(ran) == len(times) == theirs["valid"]:
        sys.exit(f"{len(times)} and {theirs['valid']} of {len(ran)} configurations are right")
    ratio = f"{theirs['seconds'] / seconds:.1f}x ({seconds:.2f} / {theirs['seconds']:.1f} s"
    bests = f"best {min(times):.3f} / {theirs['best']:.3f} ms)"
    row("A cold, verified sweep of them", "8x Kernel Tuner", f"{ratio}; {bests}")


if __name__ == "__main__":
    parts = {one.__name__: one for one in (launch, memory, accuracy, dispatch, sweep)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=HERE.parent / "build")
    parser.add_argument("parts", nargs="*")
    chosen = parser.parse_args()
    folder = chosen.build.resolve()
    if unknown := set(chosen.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    print("| What | Target | CUDA (polygpu / baseline) | OpenCL |\n|---|---|---|---|")
    for name in chosen.parts or parts:
        parts[name](folder)
