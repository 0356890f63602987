"""simulator.py [BUILD]: the tiled convolution on polygpu's simulator and on Numba's.

Needs numba. Numba's time is measured at 128x128 and scaled by the count of blocks.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

os.environ["NUMBA_ENABLE_CUDASIM"] = "1"

import numpy as np
from numba import cuda, float32

ROOT = Path(__file__).resolve().parents[1]
FILTER, BLOCK = 17, 16
TILE = BLOCK + FILTER - 1
SIZE, NUMBA_SIZE = 512, 128


def convolution(output: Any, image: Any, taps: Any) -> None:
    """examples/kernels/convolution.pgpu, for a size that is whole blocks."""
    tile = cuda.shared.array((TILE, TILE), float32)
    left, top = cuda.blockIdx.x * BLOCK, cuda.blockIdx.y * BLOCK
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    for row in range(y, TILE, BLOCK):
        for column in range(x, TILE, BLOCK):
            tile[row, column] = image[top + row, left + column]
    cuda.syncthreads()
    total = 0.0
    for row in range(FILTER):
        for column in range(FILTER):
            total += tile[y + row, x + column] * taps[row, column]
    output[top + y, left + x] = total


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
    image, taps, answer = pose(NUMBA_SIZE)
    output = np.zeros_like(answer)
    start = time.perf_counter()
    cuda.jit(convolution)[(NUMBA_SIZE // BLOCK,) * 2, (BLOCK, BLOCK)](output, image, taps)
    seconds = time.perf_counter() - start
    np.testing.assert_allclose(output, answer, rtol=1e-4)
    return seconds


def worker_kib(command: int) -> int:
    """What the command's worker holds apart from device memory, which is shared."""
    try:
        for child in Path(f"/proc/{command}/task/{command}/children").read_text().split():
            status = Path(f"/proc/{child}/status").read_text()
            if "polygpu-sim" in status and "RssAnon:" in status:
                return int(status.split("RssAnon:")[1].split()[0])
    except OSError:
        pass  # it has just ended
    return 0


def time_polygpu(build: Path, size: int) -> tuple[float, int]:
    """The median seconds of a launch that is checked against the answer, and the worker's KiB."""
    with tempfile.TemporaryDirectory() as folder:
        for name, array in zip(["image", "taps", "answer"], pose(size), strict=True):
            np.save(f"{folder}/{name}.npy", array)
        words = (
            f"convolution --device sim-cuda --size {size},{size} --block {BLOCK},{BLOCK} --json "
            "--iterations 3 --rtol 1e-4 --const filter=taps.npy expect:answer.npy in:image.npy "
            f"i32:{size} i32:{size}"
        )
        source = ROOT / "examples/kernels/convolution.pgpu"
        line = [str(build / "src/cli/polygpu"), "bench", str(source), *words.split()]
        most = 0
        with subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE) as process:
            while process.poll() is None:
                most = max(most, worker_kib(process.pid))
                time.sleep(0.02)
            (result,) = json.loads(process.communicate()[0])["results"]
    if process.returncode != 0:
        sys.exit(f"the simulator's result is invalid: {result['invalidity']}")
    return result["measurements"][0]["value"] / 1000, most


def main() -> None:
    build = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "build").resolve()
    ours = {size: time_polygpu(build, size) for size in [NUMBA_SIZE, SIZE, 2 * SIZE]}
    for size, (seconds, kib) in ours.items():
        print(f"polygpu {size:4}x{size:<4} {seconds:8.3f} s, with {kib} KiB in the worker")
    measured = time_numba()
    scaled = measured * (SIZE / NUMBA_SIZE) ** 2
    print(f"Numba   {NUMBA_SIZE:4}x{NUMBA_SIZE:<4} {measured:8.3f} s")
    print(f"Numba   {SIZE:4}x{SIZE:<4} {scaled:8.3f} s, scaled from that")
    print(f"ratio at {SIZE}x{SIZE}: {scaled / ours[SIZE][0]:.0f}")


if __name__ == "__main__":
    main()
