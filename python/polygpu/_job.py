"""The kernel, arguments and check that a search measures."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from . import _core
from ._arguments import IN, TYPES, In, Layout, Local, Out, describe
from ._device import Device
from ._kernel import benchmark_options
from ._keywords import check_keywords, check_mappings, keywords_of, take_keywords
from ._mock import Mock
from ._source import Source, SourceLike, spell, strings

if TYPE_CHECKING:
    from numpy.typing import NDArray

Extents: TypeAlias = "int | str | Iterable[int | str] | None"


def spell_extents(extents: Extents) -> str | None:
    if extents is None or isinstance(extents, str):
        return extents
    listed = list(extents) if isinstance(extents, Iterable) else [extents]
    if any(map(callable, listed)):
        raise TypeError(
            "a job's size, grid, block, cluster and shared_bytes are numbers, or strings such as "
            '"ceil_div(N, EACH)", and not functions'
        )
    return ",".join(map(str, listed))


def locate_device(device: Device | str) -> tuple[str, Mock | None]:
    """Gives the spec that a search opens, and the mock that it opens it on."""
    if isinstance(device, Device):
        spec, mock = device.info.spec, device._owner
    elif isinstance(device, str):
        mock = Mock._entered[-1] if Mock._entered else None
        spec = mock._spec_for(device) if mock else device
    else:
        raise TypeError(f'`device` is a Device or a string such as "cuda:0", and not {device!r}')
    # A simulator's first report loses its device, so the search uses its workers' own.
    return (mock._simulator, None) if mock and mock._executes else (spec, mock)


class Job:
    """A kernel with its arguments, which a Search compiles, checks and times in other processes.

    An argument is a number, a NumPy array, which is copied and never changed, or one of the
    command's, such as "rand:f32:N". An extent or `shared_bytes` may be an expression over the
    parameters, such as "ceil_div(N, EACH)". `constants` and `textures` are dicts of NumPy arrays;
    a texture may be a pair of an array and the command's modes, such as "filter=linear".

    `check` gets the arrays after a configuration's first run, with None for each scalar. It fails
    the configuration by returning False or a message, or by raising AssertionError. True, None and
    "" pass, so a check that returns nothing must assert. Any other result is a TypeError.

    `reference` is a configuration, or the name of another kernel, whose outputs the others must
    give within `rtol` and `atol`.

    The other keywords are those of Source and of Device.benchmark.
    """

    def __init__(
        self,
        source: SourceLike,
        name: str,
        arguments: Iterable[Any],
        *,
        block: Extents,
        size: Extents = None,
        grid: Extents = None,
        cluster: Extents = None,
        shared_bytes: int | str | None = None,
        cooperative: bool = False,
        device: Device | str = "auto",
        constants: Mapping[str, Any] | None = None,
        textures: Mapping[str, Any] | None = None,
        check: Callable[..., bool | np.bool_ | str | None] | None = None,
        reference: Mapping[str, object] | str | None = None,
        rtol: float | None = None,
        atol: float | None = None,
        **options: Any,
    ) -> None:
        check_keywords("Job", options, keywords_of(Job, Source, benchmark_options))
        check_mappings(constants=constants, textures=textures)
        timing = take_keywords(benchmark_options, options)
        self._check = check
        self._inputs: list[tuple[str, _core.Handle]] = []
        self._dtypes: dict[int, np.dtype[Any]] = {}
        is_checked = check is not None or reference is not None
        texts = [self._spell(index, value, is_checked) for index, value in enumerate(arguments)]
        constants = constants or {}
        pairs = {
            key: it if isinstance(it, tuple) else (it,) for key, it in (textures or {}).items()
        }
        if isinstance(reference, Mapping):
            answers = [f"{key}={spell(value)}" for key, value in reference.items()]
        else:
            answers = [reference] if reference else []
        spec, self._mock = locate_device(device)
        self._fields = (
            spec,
            self._mock,
            Source._of(source, **options)._options(name),
            (*map(spell_extents, (grid, size, block, cluster, shared_bytes)), cooperative),
            strings(texts),
            strings([f"{key}={self._add(values)}" for key, values in constants.items()]),
            strings(
                [",".join([f"{key}={self._add(it[0])}", *it[1:]]) for key, it in pairs.items()]
            ),
            tuple(self._inputs),
            strings(answers),
            # To the library, a tolerance of zero is the type's own.
            *(0.0 if it is None else it or -1.0 for it in (rtol, atol)),
            check is not None,
            benchmark_options(**timing),
        )

    def _add(self, values: Any) -> str:
        array = np.asarray(values, order="C")
        self._inputs.append(
            (f"array{len(self._inputs)}.npy", describe(IN, array, Layout.of(array)))
        )
        return self._inputs[-1][0]

    def _spell(self, index: int, value: Any, is_checked: bool) -> str:
        if isinstance(value, str):
            return value
        if isinstance(value, Local):
            return f"local:{value.size}"
        if value is None:
            return f"in:{self._add(np.empty(0, 'V1'))}"
        if isinstance(value, bytes):
            value = np.frombuffer(value, f"V{len(value)}")[0]
        if isinstance(value, np.generic):
            return f"value:{self._add(value)}"
        if isinstance(value, (int, float)):
            return f"number:{spell(value)}"
        array = value.array if isinstance(value, (In, Out)) else value
        if not hasattr(array, "__array__"):
            raise TypeError(
                f"the argument at index {index}, a {type(value).__name__}, cannot be tuned with"
            )
        array = np.asarray(array)
        self._dtypes[index] = array.dtype
        element = TYPES[Layout.of(array).type]
        if isinstance(value, Out) and element:
            return f"out:{element}:{'x'.join(f'({extent})' for extent in array.shape or [1])}"
        name = self._add(np.zeros_like(array) if isinstance(value, Out) else array)
        return f"check:in:{name}" if is_checked and not isinstance(value, In) else f"in:{name}"

    def _judge(self, contents: list[tuple[bytes, _core._Layout] | None]) -> str | None:
        assert self._check
        arrays: list[NDArray[Any] | None] = [None] * len(contents)
        for index, content in enumerate(contents):
            if content:
                layout = Layout.read(content[1])
                dtype = self._dtypes.get(index, layout.dtype())
                arrays[index] = np.frombuffer(content[0], dtype).reshape(layout.shape)
        try:
            verdict = self._check(*arrays)
        except AssertionError as error:
            return str(error).strip().replace("\0", "") or "an assertion of the check failed"
        if verdict is None or isinstance(verdict, str):
            return verdict or None
        if not isinstance(verdict, (bool, np.bool_)):
            raise TypeError(
                f"a check returns a bool, a message or None, and not a {type(verdict).__name__}; "
                "np.allclose gives a bool"
            )
        return None if verdict else "the check returned False"
