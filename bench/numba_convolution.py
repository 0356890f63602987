"""examples/kernels/convolution.pgpu in Numba, for a size that is whole blocks."""

from typing import Any

from numba import cuda, float32

FILTER, BLOCK = 17, 16
TILE = BLOCK + FILTER - 1


def convolution(output: Any, image: Any, taps: Any) -> None:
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


def launch(output: Any, image: Any, taps: Any) -> None:
    cuda.jit(convolution)[(len(output) // BLOCK,) * 2, (BLOCK, BLOCK)](output, image, taps)
