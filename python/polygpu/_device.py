"""Devices, on which everything else is made."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from . import _core
from ._arguments import locate
from ._array import Array
from ._errors import BadArgumentError
from ._kernel import Dispatcher, Kernel, Program, Sequence, Timing, benchmark_options, known
from ._keywords import check_keywords, keywords_of
from ._mock import Mock
from ._source import Language, Source, SourceLike, language_number, strings
from ._stream import Event, Stream, seconds_of
from ._texture import Address, Texture

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

# In the order of the PGPU_FEATURE bits.
FEATURES = (
    "gpu",
    "f64",
    "f16",
    "textures",
    "address-per-axis",
    "occupancy",
    "simulated",
    "graphs",
    "gates",
    "cooperative",
    "clusters",
    "managed",
    "priorities",
    "callbacks",
    "tensor-maps",
    "spirv",
)


class DeviceInfo(NamedTuple):
    """A device's names and limits. A figure that the backend cannot know is None."""

    spec: str
    name: str
    platform: str
    architecture: str
    backend: str
    features: frozenset[str]
    number: int
    memory_bytes: int | None
    max_buffer_bytes: int | None
    compute_units: int | None
    warp_size: int | None
    max_threads_per_block: int
    max_block: tuple[int | None, ...]
    max_grid: tuple[int | None, ...]
    max_shared_bytes: int | None
    max_constant_bytes: int | None

    @classmethod
    def _read(cls, fields: tuple[Any, ...]) -> DeviceInfo:
        info = cls._make(
            tuple(map(known, it)) if isinstance(it, tuple) else known(it) for it in fields
        )
        features = (name for bit, name in enumerate(FEATURES) if fields[5] >> bit & 1)
        return info._replace(features=frozenset(features))


class Backend(NamedTuple):
    """What a backend has found on this machine. `reason` says why it has no devices."""

    name: str
    devices: list[DeviceInfo]
    reason: str
    version: str
    compiler: str


class Report(NamedTuple):
    """A bug that a simulator has found."""

    check: str
    message: str
    kernel: str
    block: tuple[int, int, int]
    thread: tuple[int, int, int]
    file: str
    line: int


def backends() -> list[Backend]:
    """Loads each backend's libraries, and lists its devices."""
    found: list[Backend] = []
    while fields := _core.backend_query(len(found)):
        found.append(Backend(fields[0], list(map(DeviceInfo._read, fields[1])), *fields[2:]))
    return found


class Device(_core.Handle):
    """A GPU, a CPU or a simulator. It closes when it and all that was made on it are dropped.

    `spec` is "cuda", "hip" or "opencl", with an optional ":N" or ":local"; "sim-cuda" or "sim-hip";
    or "auto", which obeys POLYGPU_DEVICE and otherwise takes the best that can compile `language`.
    While a Mock is entered, the device is opened on that.
    """

    def __init__(self, spec: str = "auto", *, language: Language | None = None) -> None:
        if not isinstance(spec, str):
            raise TypeError(f'a device is named by a string such as "cuda:0", and not by {spec!r}')
        mock = Mock._entered[-1] if Mock._entered else None
        spec = mock._spec_for(spec) if mock else spec
        super().__init__(mock)
        # A mock that runs no kernels never blocks, so it is spared the polls that Ctrl-C needs.
        can_block = mock is None or mock._executes
        self._info = DeviceInfo._read(
            _core.device_open(self, spec, language_number(language), mock, can_block)
        )
        self._is_real = mock is None and "simulated" not in self.info.features
        self._streams: weakref.WeakSet[Stream] = weakref.WeakSet()
        if mock:
            mock._note(self)

    @property
    def info(self) -> DeviceInfo:
        """The device's names, features and limits."""
        return self._info

    def __repr__(self) -> str:
        name = self.info.name if self._is_real else f"a stand-in for {self.info.name}"
        return f"<polygpu.Device {self.info.spec}: {name}>"

    def wait(self, timeout: float | None = None) -> None:
        """Waits until every stream is idle, or for at most `timeout` seconds."""
        _core.device_wait(self, seconds_of(timeout))

    def _settle(self, stream: Stream | None) -> None:
        """Orders work that names no stream after the work on all streams."""
        if stream is None and self._streams:
            self.wait()

    @property
    def free_bytes(self) -> int | None:
        """The memory that is free for new arrays; None on OpenCL."""
        figure: int | None = known(_core.device_free_bytes(self))
        return figure

    def trim(self) -> None:
        """Frees the memory that is kept for later arrays and copies."""
        _core.device_trim(self)

    @property
    def reports(self) -> list[Report]:
        """The bugs for which a simulator has lost the device."""
        return [Report(*fields) for fields in _core.device_reports(self)]

    def compile(self, source: SourceLike, name: str | None = None, **options: Any) -> Kernel:
        """Compiles one kernel, whose `name` is needed if the source has several, or a template.

        `source` is a path, a text or a Source, and the options are those of Source.
        """
        return self.compile_program(source, name, **options)[name]

    def compile_program(
        self, source: SourceLike, kernels: Iterable[str] | None = None, **options: Any
    ) -> Program:
        """Compiles the named kernels, or else all that the source defines."""
        check_keywords("a compile", options, keywords_of(Source))
        program = Program(self)
        _core.program_compile(program, self, Source._of(source, **options)._options(kernels))
        return program

    def load(self, code: bytes) -> Program:
        """Loads a cubin, PTX, a fatbin, an AMD code object or SPIR-V."""
        program = Program(self)
        _core.program_load(program, self, code)
        return program

    def dispatcher(
        self,
        source: SourceLike,
        name: str,
        types: Iterable[str] = (),
        *,
        signatures: Iterable[str] = (),
        **options: Any,
    ) -> Dispatcher:
        """Makes a generic kernel. `types` has "T", "T array_name" or "" for each parameter.

        With `signatures`, such as "(float32[::1], int32)", there are only those.
        """
        check_keywords("dispatcher", options, keywords_of(self.dispatcher, Source))
        dispatcher = Dispatcher(self)
        compiling = Source._of(source, **options)._options(name)
        _core.dispatcher_create(dispatcher, self, compiling, strings(types), strings(signatures))
        return dispatcher

    def empty(self, shape: int | Iterable[int], dtype: DTypeLike) -> Array:
        """Allocates an array, whose contents are undefined."""
        return Array._allocate(self, shape, dtype)

    def zeros(self, shape: int | Iterable[int], dtype: DTypeLike) -> Array:
        """Allocates an array of zeros."""
        array = self.empty(shape, dtype)
        _core.array_fill(array, b"\0", None)
        self._finish_default()
        return array

    def array(self, values: Any, dtype: DTypeLike | None = None) -> Array:
        """Copies an array to the device. With a `dtype`, NumPy converts the values first."""
        if (
            dtype is not None
            or not hasattr(values, "__dlpack__")
            or (isinstance(values, Array) and values._layout.strides)
        ):
            values = np.asarray(values, dtype)
        if isinstance(values, (np.ndarray, Array)):
            array = self.empty(values.shape, values.dtype)
        else:
            layout = locate(self, values, None)[1]
            array = self.empty(layout.shape, layout.dtype())
        array.set(values)
        return array

    def from_dlpack(self, array: Any, stream: Stream | None = None) -> Array:
        """Shares another library's array on this device, so that calls with it need not wait.

        The stream waits for the array's pending work. Ordering later work is up to the caller.
        """
        return Array._borrow(self, array, stream)

    def texture(
        self,
        texels: Any,
        *,
        channels: int = 1,
        filter: Literal["point", "linear"] = "point",
        address: Address | Iterable[Address] = "clamp",
        normalized: bool = False,
        normalized_values: bool = False,
        writable: bool = False,
        layered: bool = False,
    ) -> Texture:
        """Copies an array of 1 to 3 dimensions to a texture.

        With `channels` of 2 or 4, the array's last axis holds them. `address` is one mode, or one
        for each axis with x first; "mirror" and "wrap" need `normalized` coordinates, which go
        from 0 to 1. `normalized_values` reads small integers as floats. Kernels write a `writable`
        texture through its `surface`. With `layered`, the first axis counts layers.
        """
        flags = normalized | normalized_values << 1 | writable << 2 | layered << 3
        return Texture(self, texels, channels, filter, address, flags)

    def _finish_default(self) -> None:
        """Completes a copy or a fill on the default stream, if another stream could overtake it."""
        if self._streams:
            self.mark().wait()

    def _add(self, stream: Stream) -> Stream:
        self._streams.add(stream)
        self._finish_default()
        return stream

    def stream(self, priority: int = 0) -> Stream:
        """Creates a stream. The kernels of one with a higher `priority` start first."""
        stream = Stream(self)
        _core.stream_create(stream, self, priority)
        return self._add(stream)

    def _check_shares_streams(self) -> None:
        if not self._is_real or self.info.backend == "opencl":
            raise BadArgumentError(f"{self!r} has no CUDA streams to share with another library")

    def adopt_stream(self, other: Any) -> Stream:
        """Wraps another library's stream: one with __cuda_stream__, or a native handle."""
        stream = Stream(self)
        native = other
        if hasattr(other, "__cuda_stream__"):
            self._check_shares_streams()
            native = other.__cuda_stream__()[1]
        _core.stream_adopt(stream, self, native)
        stream._adopted = other
        return self._add(stream)

    def mark(self) -> Event:
        """Gives an event that is reached when the work now on the default stream is done."""
        return Event(self, None)

    def follow(self, event: Event) -> None:
        """Makes later work on the default stream wait for the event."""
        _core.stream_follow(self, None, event)

    def record(self, work: Callable[[Stream], object]) -> Sequence:
        """Calls `work` once with a stream that records, and returns what it gave that stream."""
        sequence, stream = Sequence(self), Stream(self)
        stream._is_recording = True
        _core.sequence_record(sequence, self, work, stream)
        return sequence

    def benchmark(self, work: Callable[[Stream], object], **options: Any) -> Timing:
        """Times all that one call of `work` puts on the stream that it is given.

        `iterations` is the least count of samples. Sampling goes on for `seconds`, or until `noise`
        is reached, such as 0.01. `timeout` limits each run. `flops` and `bytes` count one run's
        work, `cold` flushes the cache before each, and `sensors` reads the power.
        """
        check_keywords("benchmark", options, keywords_of(benchmark_options))
        timing = benchmark_options(**options)
        self._settle(None)
        return Timing._read(_core.pipeline_benchmark(self, work, Stream(self), timing))
