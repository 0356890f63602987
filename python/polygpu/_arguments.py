"""Describing Python's values, and other libraries' arrays, to the library."""

from __future__ import annotations

import math
import operator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import _core
from ._errors import BadArgumentError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ._device import Device
    from ._stream import Stream

# The numbers of pgpu_argument_kind, pgpu_array's flags and pgpu_type.
VALUE, IN, OUT, INOUT, BUFFER, TEXTURE, LOCAL, SURFACE = range(1, 9)
READ_ONLY, WEAK = 1, 4
DTYPES = (
    "void",
    "bool",
    "int8",
    "int16",
    "int32",
    "int64",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
    "float16",
    "bfloat16",
    "float32",
    "float64",
    "complex64",
    "complex128",
)
# The library's names for the same types.
TYPES = (
    "",
    "bool",
    "i8",
    "i16",
    "i32",
    "i64",
    "u8",
    "u16",
    "u32",
    "u64",
    "f16",
    "bf16",
    "f32",
    "f64",
    "c64",
    "c128",
)
# DLPack's numbers for the kinds of memory on the host, and on each backend's devices.
HOST_MEMORY = (1, 3, 11)
DEVICE_MEMORY = {"cuda": (2, 13), "hip": (10,), "opencl": (4,)}


@dataclass(frozen=True)
class In:
    """Marks an array on the host as only read by the kernel, which saves its download."""

    array: Any


@dataclass(frozen=True)
class Out:
    """Marks an array on the host as only written, which saves its upload. It starts as zeros."""

    array: Any


@dataclass(frozen=True)
class Local:
    """The bytes of an OpenCL __local parameter."""

    size: int


class Layout(NamedTuple):
    """Where an array's elements are in its memory, as in a pgpu_array."""

    offset: int
    type: int
    lanes: int
    flags: int
    shape: tuple[int, ...]
    strides: tuple[int, ...] | None

    @classmethod
    def read(cls, fields: _core._Layout) -> Layout:
        _, offset, element, lanes, flags, shape, strides = fields
        return cls(
            offset,
            element,
            lanes,
            flags & READ_ONLY,
            tuple(shape),
            tuple(strides) if strides else None,
        )

    @classmethod
    def of(cls, array: NDArray[Any], offset: int = 0) -> Layout:
        strides = None if array.flags.c_contiguous else array.strides
        flags = 0 if array.flags.writeable else READ_ONLY
        return cls(offset, *type_of(array.dtype), flags, array.shape, strides)

    def is_dense(self) -> bool:
        step = self.dtype().itemsize
        for extent, stride in zip(self.shape[::-1], (self.strides or ())[::-1], strict=False):
            if extent > 1 and stride != step:
                return False
            step *= extent
        return True

    def dtype(self) -> np.dtype[Any]:
        """NumPy knows bfloat16 only once ml_dtypes is imported. Until then that is plain bytes."""
        name = DTYPES[self.type]
        if self.type and name not in np.sctypeDict:
            return np.dtype(f"V{2 * self.lanes}")
        if self.type and self.lanes <= 1:
            return np.dtype(name)
        return np.dtype(f"V{self.lanes * (np.dtype(name).itemsize or 1)}")


def type_of(dtype: np.dtype[Any]) -> tuple[int, int]:
    """Gives an element's pgpu_type and lanes. A record is plain bytes."""
    if not dtype.isnative:
        raise BadArgumentError(f"the data is of type {dtype}, which has the wrong byte order")
    if dtype.name in DTYPES[1:]:
        return DTYPES.index(dtype.name), 1
    if dtype.hasobject or dtype.itemsize == 0 or (dtype.kind != "V" and "float8" not in dtype.name):
        raise BadArgumentError(f"a kernel has no type for {dtype}")
    return 0, dtype.itemsize


def address_of(array: NDArray[Any]) -> int:
    return int(array.__array_interface__["data"][0])


def describe(kind: int, memory: _core.Handle | NDArray[Any], layout: Layout) -> _core.Handle:
    handle = _core.Handle(memory)
    base = address_of(memory) if isinstance(memory, np.ndarray) else memory
    _core.describe(handle, kind, base, *layout)
    return handle


def borrow(device: Device, array: Any, stream: Stream | None) -> tuple[_core.Handle, Layout, bool]:
    """Takes an array through DLPack. Gives its memory and layout, and whether it is on the host."""
    kind, index = array.__dlpack_device__()
    asked = {}
    if kind not in HOST_MEMORY:
        # The other library would use the stream's handle on its own driver.
        if not device._is_real or kind not in DEVICE_MEMORY[device.info.backend]:
            raise BadArgumentError(
                f"the array is on another device (DLPack type {int(kind)}, number {index}) "
                f"than {device!r}; copy it to the host first"
            )
        if device.info.backend != "opencl":
            native = _core.stream_native(device, stream and stream._for_ordering())
            asked["stream"] = native or int(device.info.backend == "cuda")
    try:
        capsule = array.__dlpack__(**asked, max_version=(1, 0))
    except TypeError:  # the protocol's own way to find a producer from before version 1
        capsule = array.__dlpack__(**asked)
    memory = _core.Handle(device)
    fields = _core.tensor_import(memory, device, capsule)
    layout = Layout.read(fields)
    # JAX's arrays are constant and may share their memory, but its DLPack does not say so.
    if type(array).__module__.startswith("jax"):
        layout = layout._replace(flags=READ_ONLY)
    return memory, layout, fields[0]


def locate(
    device: Device, array: Any, stream: Stream | None
) -> tuple[_core.Handle | NDArray[Any], Layout, bool]:
    """As `borrow`, for any array. NumPy's are read directly, since DLPack has no records."""
    if isinstance(array, np.ndarray):
        return array, Layout.of(array), True
    if isinstance(array, _core.Handle) and hasattr(array, "_layout"):
        return array, array._layout, False
    if not hasattr(array, "__dlpack__"):
        raise TypeError(f"a {type(array).__name__} is neither a number nor an array with DLPack")
    return borrow(device, array, stream)


def describe_number(number: Any) -> _core.Handle:
    if isinstance(number, bytes):
        number = np.frombuffer(number, f"V{len(number)}")[0]
    flags = 0 if isinstance(number, np.generic) else WEAK
    if flags and not isinstance(number, (bool, float, complex)):
        number = operator.index(number)
        if not -(2**63) <= number < 2**64:
            raise BadArgumentError(f"{number} does not fit 64 bits")
    value = np.array(number)
    return describe(VALUE, value, Layout(0, *type_of(value.dtype), flags, (), None))


class Guarded(_core.Handle):
    """Stands in for a read-only array on the host, so that no write to it is lost in silence."""

    def __init__(self, memory: _core.Handle | NDArray[Any], layout: Layout) -> None:
        super().__init__()
        self.after = np.empty(math.prod(layout.shape) * layout.dtype().itemsize, "u1")
        _core.describe(
            self, INOUT, address_of(self.after), *layout._replace(offset=0, flags=0, strides=None)
        )
        _core.array_copy(self, describe(IN, memory, layout), None)
        self.before = self.after.copy()
        self.index = 0


def describe_argument(device: Device, value: Any, stream: Stream | None) -> _core.Handle:
    if isinstance(value, (np.generic, int, float, complex, bytes)):
        return describe_number(value)
    if value is None or isinstance(value, Local):
        handle = _core.Handle()
        kind, count = (IN, 0) if value is None else (LOCAL, value.size)
        _core.describe(handle, kind, 0, *Layout(0, 0, 1, 0, (count,), None))
        return handle
    is_marked = isinstance(value, (In, Out))
    memory, layout, is_on_host = locate(device, value.array if is_marked else value, stream)
    if isinstance(value, Out) and layout.flags & READ_ONLY:
        raise BadArgumentError("a read-only array cannot be an output")
    if not is_on_host:
        return describe(BUFFER, memory, layout)
    if layout.flags & READ_ONLY and not is_marked and layout.is_dense():
        return Guarded(memory, layout)
    kind = IN if isinstance(value, In) or layout.flags & READ_ONLY else OUT if is_marked else INOUT
    return describe(kind, memory, layout)


def describe_values(values: Any) -> _core.Handle:
    """Describes a constant's values, as a dense array on the host."""
    array = (
        np.frombuffer(values, "V1") if isinstance(values, bytes) else np.asarray(values, order="C")
    )
    is_weak = isinstance(values, int | float | complex | list | tuple | range)
    # NumPy makes floats of a list whose integers lie on both sides of 2**63.
    if is_weak and array.dtype.kind == "f" and array.size > 0:
        items = np.asarray(values, object)
        if all(isinstance(it, int) and it >= 0 for it in items.flat):
            array = items.astype(np.uint64)
    layout = Layout.of(array)
    if is_weak and not isinstance(values, np.generic):
        layout = layout._replace(flags=layout.flags | WEAK)
    return describe(IN, array, layout)


class Child(_core.Handle):
    """An object that belongs to a device, and keeps it open."""

    @property
    def device(self) -> Device:
        """The device that this belongs to."""
        device: Device = self._owner
        return device

    def _convert(self, value: Any, index: int, stream: Stream | None) -> _core.Handle:
        try:
            handle = describe_argument(self.device, value, stream)
        except (BadArgumentError, TypeError) as error:
            raise type(error)(f"the argument at index {index}: {error}") from None
        if isinstance(handle, Guarded):
            handle.index = index
        return handle

    def _check_unwritten(self, handles: list[_core.Handle]) -> None:
        for it in handles:
            if isinstance(it, Guarded) and not np.array_equal(it.before, it.after):
                raise BadArgumentError(
                    f"the kernel has written to the argument at index {it.index}, which is "
                    "read-only, so that output is lost; give a writable array"
                )
