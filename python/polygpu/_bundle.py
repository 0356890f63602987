"""Kernels that are compiled ahead of time, and the tuned variants of them."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _core
from ._kernel import Kernel, Program
from ._keywords import check_keywords, keywords_of
from ._source import PathLike, Source, SourceLike, listed, strings

if TYPE_CHECKING:
    from ._device import Device
    from ._stream import Stream


class Choice(NamedTuple):
    """The best known variant of a kernel. Calling it launches the kernel with its geometry.

    `geometry` has the keywords of a launch of `kernel`, and `defines` the variant's configuration.
    `match` says where it was tuned: on this "device" or this "architecture", or else it is the
    "default".
    """

    kernel: Kernel
    geometry: dict[str, Any]
    defines: dict[str, str]
    match: str

    def __call__(self, *arguments: Any, stream: Stream | None = None) -> None:
        self.kernel(*arguments, **self.geometry, stream=stream)


class Bundle(_core.Handle):
    """Compiled code for several GPUs with its source, read from a file or from bytes."""

    def __init__(self, file: PathLike | bytes) -> None:
        super().__init__()
        _core.bundle_open(self, os.fsencode(file), not isinstance(file, bytes))

    @classmethod
    def create(
        cls,
        source: SourceLike,
        kernels: Iterable[str],
        *,
        targets: Iterable[str] = (),
        tuned: Iterable[PathLike] = (),
        **options: Any,
    ) -> Bundle:
        """Compiles for `targets`, such as "sm_90", and adds the winner of each file in `tuned`.

        The options are those of Source. The constants that were tuned with are added to its
        `constants`. Their values are not kept, so set them on the chosen kernel.
        """
        check_keywords("Bundle.create", options, keywords_of(cls.create, Source))
        bundle = cls.__new__(cls)
        compiling = Source._of(source, **options)._options(kernels)
        _core.bundle_create(bundle, compiling, strings(targets), strings(listed(tuned)))
        return bundle

    def save(self, path: PathLike) -> None:
        """Writes the bundle. If that fails, the file is left as it was."""
        _core.bundle_save(self, os.fsencode(path))

    def load(self, device: Device) -> Program:
        """Loads the first form that the device takes. Only the source needs a compiler."""
        program = Program(device)
        _core.bundle_load(program, self, device)
        return program

    def choose(self, device: Device, name: str, *sizes: int) -> Choice:
        """Loads the best variant of a kernel for the device, and for the sizes of a problem.

        The sizes are in the order of the search's `problem`.
        """
        kernel = Kernel(device)
        kernel._name = name
        match, defines, grid, size, block, cluster, shared_bytes, cooperative = _core.bundle_choose(
            kernel, self, device, name, np.array(sizes, np.uint64).tobytes()
        )
        geometry = {"grid": grid} if grid[0] else {"size": size}
        geometry |= {"cluster": cluster} if cluster[0] else {}
        geometry |= {"block": block, "shared_bytes": shared_bytes, "cooperative": bool(cooperative)}
        values = {name: value for name, _, value in (define.partition("=") for define in defines)}
        return Choice(kernel, geometry, values, ("default", "architecture", "device")[match])
