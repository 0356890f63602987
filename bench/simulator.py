"""simulator.py [BUILD [OTHER]]: a convolution on the simulator, and on Numba's if installed.

OTHER is the build folder of another version of polygpu, which is timed in turns with this one.
Numba's time is measured at 128x128 and scaled by the count of blocks.
"""

import importlib.util
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
FILTER, BLOCK = 17, 16
SIZE, NUMBA_SIZE = 512, 128
ROUNDS = 3


def pose(size: int) -> tuple[Any, Any, Any]:
    """The image, the filter and the right answer."""
    random = np.random.default_rng(1)
    image = random.random((size + FILTER - 1,) * 2, np.float32)
    taps = random.random((FILTER, FILTER), np.float32)
    answer = np.zeros((size, size))
    for (row, column), tap in np.ndenumerate(taps):
        answer += image[row : row + size, column : column + size] * tap
    return image, taps, answer.astype(np.float32)


def time_numba() -> float:
    os.environ["NUMBA_ENABLE_CUDASIM"] = "1"
    from numba_convolution import launch

    image, taps, answer = pose(NUMBA_SIZE)
    output = np.zeros_like(answer)
    start = time.perf_counter()
    launch(output, image, taps)
    seconds = time.perf_counter() - start
    np.testing.assert_allclose(output, answer, rtol=1e-4)
    return seconds


def worker_kib(command: int) -> int:
    """What the command's worker holds, with the device memory that it has touched."""
    try:
        for child in Path(f"/proc/{command}/task/{command}/children").read_text().split():
            status = Path(f"/proc/{child}/status").read_text()
            if "polygpu-sim" in status and "VmHWM:" in status:
                return int(status.split("VmHWM:")[1].split()[0])
    except OSError:
        pass  # it has just ended
    return 0


def run(build: Path, folder: str, words: list[str], cores: int, checks: str) -> tuple[float, int]:
    """The median seconds of a launch, and the worker's KiB."""
    allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    line = ["taskset", "-c", allowed, str(build / "src/cli/polygpu"), "bench", *words]
    line += ["--device=sim-cuda", "--json", "--iterations=3"]
    settings = os.environ | {"POLYGPU_SIM_CHECKS": checks}
    most = 0
    with subprocess.Popen(line, cwd=folder, env=settings, stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            most = max(most, worker_kib(process.pid))
            time.sleep(0.02)
        (result,) = json.loads(process.communicate()[0])["results"]
    if process.returncode != 0:
        sys.exit(f"the simulator's result is invalid: {result['invalidity']}")
    return result["measurements"][0]["value"] / 1000, most


def time_convolution(build: Path, cores: int, checks: str = "all") -> float:
    """Each launch is checked against the answer."""
    with tempfile.TemporaryDirectory() as folder:
        for name, array in zip(["image", "taps", "answer"], pose(SIZE), strict=True):
            np.save(f"{folder}/{name}.npy", array)
        words = (
            f"convolution --size {SIZE},{SIZE} --block {BLOCK},{BLOCK} --rtol 1e-4 "
            f"--const filter=taps.npy expect:answer.npy in:image.npy i32:{SIZE} i32:{SIZE}"
        )
        source = str(ROOT / "examples/kernels/convolution.pgpu")
        return run(build, folder, [source, *words.split()], cores, checks)[0]


def show_memory(build: Path) -> None:
    """Vector addition, with a grid and arrays that grow apart."""
    source = str(ROOT / "examples/kernels/vector_add.pgpu")
    for threads, count in [(1 << 20, 1 << 20), (1 << 24, 1 << 20), (1 << 22, 1 << 22)]:
        words = f"--size {threads} --block 256 out:f32:{count} rand:f32:{count} rand:f32:{count}"
        _, kib = run(build, ".", [source, "vector_add", *words.split(), f"i32:{count}"], 1, "all")
        print(f"{threads:8} threads touch {12 * count >> 20:2} MiB: {kib >> 10} MiB in the worker")


def main() -> None:
    build, *others = [Path(name).resolve() for name in sys.argv[1:]] or [ROOT / "build"]
    cores = len(os.sched_getaffinity(0))
    rows = {
        "all checks, 1 core": (build, 1, "all"),
        f"all checks, {cores} cores": (build, cores, "all"),
    }
    rows |= {
        "no checks, 1 core": (build, 1, "none"),
        f"no checks, {cores} cores": (build, cores, "none"),
    }
    rows |= {f"{other.name}, 1 core": (other, 1, "all") for other in others}
    rounds = [[time_convolution(*row) for row in rows.values()] for _ in range(ROUNDS)]
    seconds = dict(zip(rows, map(statistics.median, zip(*rounds, strict=True)), strict=True))
    if importlib.util.find_spec("numba"):
        seconds["Numba, scaled"] = time_numba() * (SIZE / NUMBA_SIZE) ** 2
    for name, taken in seconds.items():
        print(f"{name:24} {taken:8.3f} s {taken / seconds['all checks, 1 core']:8.3f}x the first")
    show_memory(build)


if __name__ == "__main__":
    main()
