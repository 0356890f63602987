"""Programs, and the things that run on a device: kernels, dispatchers and sequences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _core
from ._arguments import IN, Child, Layout, describe, describe_values
from ._keywords import check_keywords, keywords_of, take_keywords
from ._stream import Stream, seconds_of

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

    from ._texture import Texture

LAUNCH_KEYWORDS = ["size", "grid", "block", "cluster", "shared_bytes", "cooperative", "stream"]


def known(figure: Any) -> Any:
    """The library gives -1 for a figure that it cannot know."""
    return None if figure == -1 else figure


class KernelProperties(NamedTuple):
    """The resources that a kernel uses. A figure that the backend cannot know is None."""

    registers: int | None
    shared_bytes: int | None
    constant_bytes: int | None
    local_bytes: int | None
    max_threads: int | None
    parameter_count: int | None


class Timing(NamedTuple):
    """The result of a benchmark, in milliseconds for one run. An unknown figure is None."""

    samples: list[float]
    is_simulated: bool
    median: float
    mean: float
    minimum: float
    maximum: float
    deviation: float
    noise: float | None
    gflops: float | None
    gigabytes_per_second: float | None
    watts: float | None

    @classmethod
    def _read(cls, fields: tuple[Any, ...]) -> Timing:
        return cls(fields[0], bool(fields[1]), *map(known, fields[2:]))


def benchmark_options(
    *,
    iterations: int = 0,
    noise: float = 0,
    seconds: float = 0,
    timeout: float | None = None,
    flops: float = 0,
    bytes: float = 0,
    cold: bool = False,
    sensors: bool = False,
) -> tuple[Any, ...]:
    return cold << 2 | sensors << 3, iterations, noise, seconds, seconds_of(timeout), flops, bytes


class Named(Child):
    """What has named constants and textures."""

    def set_constant(self, name: str, values: Any) -> None:
        """Copies values to the start of a constant. Runs that are enqueued see the old ones.

        The source must list the name in `constants`, except for bytes, which are copied unchecked.
        NumPy's values must have the constant's type. Python's numbers, alone or in lists, are
        converted as in a launch. Give NumPy's values for a struct, and to a dispatcher.
        """
        _core.set_constant(self, name, describe_values(values))

    def bind_texture(self, name: str, texture: Texture) -> None:
        """Binds a texture to a name. Runs that are enqueued see the old one."""
        _core.bind_texture(self, name, texture)


class Compiled(Named):
    """A program, or one of its kernels."""

    @property
    def log(self) -> str:
        """The compiler's output."""
        return _core.program_describe(self)[1]

    def read_variable(
        self, name: str, dtype: DTypeLike, shape: int | Iterable[int] = ()
    ) -> NDArray[Any]:
        """Waits, and reads the start of a __device__ or __constant__ variable. OpenCL has none."""
        host = np.empty(tuple(shape) if isinstance(shape, Iterable) else shape, dtype)
        _core.read_variable(self, name, describe(IN, host, Layout.of(host)))
        return host


class Program(Compiled):
    """Kernels that share their constants and textures. `program["name"]` gives one."""

    def __iter__(self) -> Iterator[str]:
        """Gives the names of the kernels."""
        return iter(_core.program_describe(self)[0])

    def __getitem__(self, name: str | None) -> Kernel:
        kernel = Kernel(self.device)
        _core.kernel_get(kernel, self, name)
        kernel._name = name or next(iter(self))
        return kernel


class Kernel(Compiled, _core.Callable):
    """A compiled kernel, from Device.compile. Calling it launches it.

    >>> kernel(y, x, 2.5, n, size=n, block=256)

    A launch needs `block`, and either `size` in threads or `grid` in blocks; each is a number or up
    to three, with x first. It may have `shared_bytes`, `cluster`, `cooperative` and `stream`.

    A call returns at once if its arrays are all polygpu's own. With any other array, it waits for
    the kernel, so that the array has the result.
    """

    _name: str

    @property
    def name(self) -> str:
        """The kernel's name, with a template's arguments."""
        return self._name

    def __repr__(self) -> str:
        return f"<polygpu.Kernel {self.name} on {self.device.info.spec}>"

    @property
    def properties(self) -> KernelProperties:
        """The resources that the kernel uses."""
        return KernelProperties(*map(known, _core.kernel_properties(self)))

    def occupancy(self, threads: int, shared_bytes: int = 0) -> float | None:
        """Gives the share of a compute unit's threads that blocks of this size keep resident."""
        share: float | None = known(_core.kernel_occupancy(self, threads, shared_bytes))
        return share

    def suggest_block(self, shared_bytes: int = 0) -> int:
        """Suggests the threads of a block. Only a benchmark finds the fastest."""
        return _core.kernel_suggest_block(self, shared_bytes)

    def benchmark(self, *arguments: Any, **options: Any) -> Timing:
        """Times a launch. Every run starts from the same arrays, which end as after one run.

        Takes the keywords of a launch, and those of Device.benchmark.
        """
        check_keywords("benchmark", options, LAUNCH_KEYWORDS + keywords_of(benchmark_options))
        timing = take_keywords(benchmark_options, options)
        self.device._settle(options.get("stream"))
        return Timing._read(
            _core.kernel_benchmark(
                self, self.device, arguments, options, benchmark_options(**timing)
            )
        )


class Dispatcher(Named, _core.Callable):
    """A generic kernel, from Device.dispatcher, that is compiled for the types of each call.

    It is called as a Kernel is, and also takes arrays that are not dense.
    """

    @property
    def signatures(self) -> list[str]:
        """The types that it has been compiled for."""
        found: list[str] = []
        while signature := _core.dispatcher_signature(self, len(found)):
            found.append(signature)
        return found


class Sequence(Child):
    """Work that was recorded by Device.record. Calling it enqueues all of that again."""

    def __call__(self, stream: Stream | None = None) -> None:
        _core.sequence_run(self, stream)

    def replace(self, launch: int, index: int, value: Any) -> None:
        """Replaces the argument at `index` of one of the launches. Both count from 0."""
        _core.sequence_replace(self, launch, index, (value,))
