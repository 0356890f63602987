"""Arrays in a device's memory."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from . import _core
from ._arguments import (
    BUFFER,
    DEVICE_MEMORY,
    IN,
    READ_ONLY,
    Layout,
    address_of,
    borrow,
    describe,
    locate,
    type_of,
)
from ._errors import BadArgumentError

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

    from ._device import Device
    from ._stream import Stream

# Where an array's stand-in pretends to be. It is never read.
NOWHERE = 1 << 62


class Array(_core.Handle):
    """An array on a device, from Device.array, Device.empty, Device.zeros or Device.from_dlpack.

    Kernels use it in place, and other libraries take it through DLPack. Slices, `T` and `reshape`
    give views. A method that is given no stream first waits for all of the device's streams.
    There is no arithmetic, and no comparison: `get` gives a NumPy array for those.
    """

    def __init__(self, memory: _core.Handle, layout: Layout, dtype: np.dtype[Any]) -> None:
        super().__init__(memory)
        _core.describe(self, BUFFER, memory, *layout)
        self._layout = layout
        self._dtype = dtype

    @classmethod
    def _allocate(cls, device: Device, shape: int | Iterable[int], dtype: DTypeLike) -> Array:
        extents = tuple(map(operator.index, shape if isinstance(shape, Iterable) else [shape]))
        element = np.dtype(dtype)
        if any(extent < 0 for extent in extents):
            raise BadArgumentError(f"the shape {extents} has a negative extent")
        layout = Layout(0, *type_of(element), 0, extents, None)
        memory = _core.Handle(device)
        _core.buffer_create(memory, device, math.prod(extents) * element.itemsize)
        return cls(memory, layout, element)

    @classmethod
    def _borrow(cls, device: Device, array: Any, stream: Stream | None) -> Array:
        memory, layout, is_on_host = borrow(device, array, stream)
        if is_on_host:
            raise BadArgumentError("the array is on the host; Device.array copies it to the device")
        whole = cls(memory, layout, layout.dtype())
        return whole._view(whole._stand_in())

    @property
    def device(self) -> Device:
        """The device whose memory this is."""
        device: Device = self._owner._owner
        return device

    @property
    def shape(self) -> tuple[int, ...]:
        """The extents, with the slowest axis first."""
        return self._layout.shape

    @property
    def ndim(self) -> int:
        """The count of axes."""
        return len(self.shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of an element."""
        return self._dtype

    @property
    def size(self) -> int:
        """The count of elements."""
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        """The bytes in all the elements."""
        return self.size * self.dtype.itemsize

    def __len__(self) -> int:
        return len(self._stand_in())

    def __bool__(self) -> bool:
        return bool(self.get())

    def __eq__(self, other: object) -> NoReturn:
        """Raises TypeError, since the values are on the device."""
        raise TypeError("an array on a device cannot be compared; compare what .get() returns")

    __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __eq__
    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return f"<polygpu.Array {self.shape} of {self.dtype} on {self.device.info.spec}>"

    def _stand_in(self) -> NDArray[Any]:
        """A NumPy array with this layout and no memory, on which NumPy works out views."""
        interface = {
            "version": 3,
            "data": (NOWHERE + self._layout.offset, False),
            "typestr": f"|V{self.dtype.itemsize}",
            "shape": self.shape,
            "strides": self._layout.strides,
        }
        return np.asarray(SimpleNamespace(__array_interface__=interface))

    def _view(self, stand_in: NDArray[Any]) -> Array:
        layout = self._layout._replace(
            offset=address_of(stand_in) - NOWHERE if stand_in.size else 0,
            shape=stand_in.shape,
            strides=None if stand_in.flags.c_contiguous else stand_in.strides,
        )
        return Array(self._owner, layout, self.dtype)

    def __getitem__(self, key: Any) -> Array:
        """Gives a view, by integers, slices, None and `...`."""
        parts = [
            part if part is None or part is ... or isinstance(part, slice) else read_index(part)
            for part in (key if isinstance(key, tuple) else [key])
        ]
        return self._view(self._stand_in()[tuple(parts if ... in parts else [*parts, ...])])

    def __setitem__(self, key: Any, values: Any) -> None:
        """Calls `fill` of that view with a number, or else its `set`."""
        view = self[key]
        (view.fill if np.isscalar(values) else view.set)(values)

    def copy(self) -> Array:
        """Gives a dense copy on the same device. A view with gaps goes through the host."""
        return self.device.array(self)

    @property
    def T(self) -> Array:
        """A view with the axes in reverse."""
        return self._view(self._stand_in().T)

    def reshape(self, *shape: Any) -> Array:
        """Gives a view of a dense array in another shape."""
        self._require_dense("reshaped")
        return self._view(self._stand_in().reshape(*shape))

    def _require_dense(self, verb: str) -> None:
        if self._layout.strides:
            raise BadArgumentError(f"a view that is not dense and row-major cannot be {verb}")

    def _check_writable(self) -> None:
        self._require_dense("set or filled; write to it with a dispatcher")
        if self._layout.flags & READ_ONLY:
            raise BadArgumentError("the array is read-only")

    def get(self, stream: Stream | None = None) -> NDArray[Any]:
        """Waits for the array, and returns a copy on the host."""
        if strides := self._layout.strides:
            reach = [
                stride * (extent - 1) for stride, extent in zip(strides, self.shape, strict=True)
            ]
            below = -sum(step for step in reach if step < 0)
            span = sum(map(abs, reach)) + self.dtype.itemsize
            cover = Layout(self._layout.offset - below, 0, 1, 0, (span,), None)
            data = Array(self._owner, cover, np.dtype("u1")).get(stream)
            return np.ndarray(self.shape, self.dtype, data, below, strides).copy()
        host = np.empty(self.shape, self.dtype)
        self.device._settle(stream)
        _core.array_copy(describe(IN, host, self._layout._replace(offset=0, flags=0)), self, stream)
        return host

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("an array on a device reaches NumPy only as a copy")
        return np.asarray(self.get(), dtype)

    def set(self, values: Any, stream: Stream | None = None) -> None:
        """Copies an array of the same shape and type into this one, from the host or any device.

        Only a dense, row-major array is written, so a view with gaps, such as a column, is refused.
        """
        self._check_writable()
        if not hasattr(values, "__dlpack__"):
            values = np.asarray(values, self.dtype)
        if isinstance(values, np.ndarray):
            values = np.asarray(values, order="C")
        memory, layout, _ = locate(self.device, values, stream)
        dtype = values.dtype if isinstance(values, (np.ndarray, Array)) else layout.dtype()
        if layout.shape != self.shape or dtype != self.dtype:
            raise BadArgumentError(f"cannot copy {layout.shape} of {dtype} into {self!r}")
        self.device._settle(stream)
        if isinstance(values, Array) and values.device is not self.device:
            values.device._settle(None)
        _core.array_copy(self, describe(IN, memory, layout), stream)
        if stream is None:
            self.device._finish_default()

    def fill(self, value: Any, stream: Stream | None = None) -> None:
        """Sets every element. As with `set`, a view with gaps is refused."""
        self._check_writable()
        self.device._settle(stream)
        _core.array_fill(self, np.array(value, self.dtype).reshape(()).tobytes(), stream)
        if stream is None:
            self.device._finish_default()

    def __dlpack_device__(self) -> tuple[int, int]:
        info = self.device.info
        return DEVICE_MEMORY[info.backend][0], info.number

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """Shares the array. Unless `stream` is -1, this waits for the device's streams."""
        is_versioned = max_version is not None and max_version[0] >= 1
        if dl_device is not None and tuple(dl_device) != self.__dlpack_device__():
            if dl_device[0] != 1 or copy is False:
                raise BufferError(f"{self!r} can only be shared where it is, or copied to the host")
            asked: dict[str, Any] = {"max_version": max_version} if is_versioned else {}
            return self.get().__dlpack__(**asked)
        if not self.device._is_real:
            raise BufferError(f"no other library can use the memory of {self.device!r}")
        shared = self.copy() if copy else self
        if stream != -1:
            self.device.wait()
        return _core.tensor_export(shared, is_versioned)


def read_index(part: Any) -> int:
    if isinstance(part, (bool, np.bool_)) or not isinstance(part, (int, np.integer)):
        raise IndexError("an array on a device is indexed only by integers, slices, None and ...")
    return int(part)
