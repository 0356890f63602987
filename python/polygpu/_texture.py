"""Textures."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _core
from ._arguments import IN, SURFACE, Child, Layout, describe, locate
from ._errors import BadArgumentError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ._device import Device
    from ._stream import Stream

Address = Literal["border", "clamp", "mirror", "wrap"]


def number_of(name: str, names: tuple[str, ...], what: str) -> int:
    if name not in names:
        raise BadArgumentError(
            f"{what} is one of {', '.join(filter(None, names))}, and not {name!r}"
        )
    return names.index(name)


class Texture(Child):
    """An image from Device.texture, which kernels read with addressing and filtering."""

    def __init__(
        self,
        device: Device,
        texels: Any,
        channels: int,
        filter: str,
        address: Address | Iterable[Address],
        flags: int,
    ) -> None:
        super().__init__(device)
        modes = [address] if isinstance(address, str) else address
        names = ("", "border", "clamp", "mirror", "wrap")
        numbers = [number_of(mode, names, "an address mode") for mode in modes]
        self._channels = channels
        described, self._texels = self._describe(texels, None)
        _core.texture_create(
            self,
            device,
            described,
            flags,
            number_of(filter, ("point", "linear"), "a filter"),
            (*numbers, *[0] * (3 - len(numbers))),
        )

    def _describe(self, texels: Any, stream: Stream | None) -> tuple[_core.Handle, Layout]:
        if isinstance(texels, np.ndarray):
            texels = np.asarray(texels, order="C")
        memory, layout, _ = locate(self.device, texels, stream)
        self.device._settle(stream)
        if self._channels == 1:
            return describe(IN, memory, layout), layout
        strides = layout.strides
        if layout.shape[-1:] != (self._channels,) or (
            strides and strides[-1] != layout.dtype().itemsize
        ):
            raise BadArgumentError(
                f"the last axis of {layout.shape} is not {self._channels} adjacent channels"
            )
        packed = layout._replace(
            lanes=self._channels, shape=layout.shape[:-1], strides=strides and strides[:-1]
        )
        return describe(IN, memory, packed), layout

    @property
    def surface(self) -> object:
        """The argument for a parameter through which a kernel writes a `writable` texture."""
        return describe(SURFACE, self, Layout(0, 0, 0, 0, (), None))

    def get(self, stream: Stream | None = None) -> NDArray[Any]:
        """Returns a copy of the texels on the host."""
        host = np.empty(self._texels.shape, self._texels.dtype())
        _core.texture_copy(self, self._describe(host, stream)[0], True, stream)
        return host

    def set(self, texels: Any, stream: Stream | None = None) -> None:
        """Replaces the texels with others of the same shape and type."""
        _core.texture_copy(self, self._describe(texels, stream)[0], False, stream)
        if stream is None:
            self.device._finish_default()
