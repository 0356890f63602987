"""The tuner."""

from __future__ import annotations

import contextlib
import math
import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np

from . import _core
from ._arguments import IN, TYPES, In, Layout, Local, Out, describe
from ._device import Device
from ._errors import BadArgumentError, Error, NotFoundError
from ._kernel import benchmark_options
from ._keywords import check_keywords, check_mappings, keywords_of, take_keywords
from ._mock import Mock
from ._source import PathLike, Source, SourceLike, spell, strings
from ._texture import number_of
from ._wording import reword

if TYPE_CHECKING:
    from numpy.typing import NDArray

Configuration: TypeAlias = dict[str, Any]
Row: TypeAlias = dict[str, Any]
Extents: TypeAlias = "int | str | Iterable[int | str] | None"
Progress: TypeAlias = "Callable[[int, int | None, Row], object]"
Verdict = Literal["correct", "compile", "constraints", "correctness", "runtime", "timeout"]
VERDICTS = ("correct", "compile", "constraints", "correctness", "runtime", "timeout")
CALLBACKS = {"_accepts", "_check", "_report"}
COLUMNS = ("unit", "verdict", "message", "order")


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


def spell_values(values: str | Iterable[object]) -> str:
    if isinstance(values, str):
        return values
    texts = [spell(value) for value in values]
    if unclear := [text for text in texts if ".." in text or text.endswith("\\")]:
        raise BadArgumentError(
            f"a value cannot be {unclear[0]!r}; give a range in place of the list"
        )
    return ",".join(text.replace(",", r"\,") for text in texts)


def read_value(text: str) -> Any:
    for kind in (int, float):
        with contextlib.suppress(ValueError):
            return kind(text)
    return text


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


class Parameters(dict[str, Any]):
    """A configuration as a condition sees it, which refuses the names of the problem's sizes."""

    def __init__(self, configuration: Configuration, sizes: Iterable[str]) -> None:
        super().__init__(configuration)
        self.sizes = sizes

    def refuse_size(self, name: str) -> None:
        if name in self.sizes:
            raise BadArgumentError(
                f"a function sees only the parameters, and {name} is a size of the problem; "
                "write the condition as a string, which a bundle can check for other sizes"
            )

    def __missing__(self, name: str) -> Any:
        self.refuse_size(name)
        raise KeyError(name)

    def get(self, name: str, default: Any = None, /) -> Any:
        self.refuse_size(name)
        return super().get(name, default)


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


class Trial:
    """A configuration that Search.ask has given out."""

    def __init__(self, search: Search, handle: object, configuration: Configuration) -> None:
        self._search = search
        self._handle: object | None = handle
        self._message = ""
        self._configuration = configuration

    @property
    def configuration(self) -> Configuration:
        """The value of each parameter."""
        return self._configuration

    def __repr__(self) -> str:
        return f"<polygpu.Trial {self.configuration}>"


class Search(_core.Handle):
    """A search of a space, which is run whole, or step by step with `ask` and `tell`.

    `parameters` has each one's values, as an iterable or as the command's text, such as
    "32..1024:*2". `problem` names the sizes that expressions may use, as in {"N": 1000}.

    A condition is an expression, such as "N % EACH == 0", or a function of a Configuration. A
    bundle keeps only expressions, so a function must not depend on the problem's size.

    The search ends after `evaluations` or `seconds`. With neither, the "default" strategy makes 200
    evaluations, and "in-order" and "random" try everything. The file `results` gets each result at
    once, and the same search goes on from it. With no job, `name` tells this problem from others.
    `objective` is "time", "energy", or a name for the caller's own values; lower is better.
    With `shard=(i, n)`, this search takes part i of n of the space, counted from 0, so that n
    machines can share the work. `seed` seeds the strategy.

    `progress` is called with the count of results, the total if that is known, and the newest row.
    """

    def __init__(
        self,
        parameters: Mapping[str, str | Iterable[object]],
        job: Job | None = None,
        *,
        conditions: Iterable[str | Callable[[Configuration], object]] = (),
        problem: Mapping[str, int] | None = None,
        evaluations: int = 0,
        seconds: float = 0,
        strategy: Literal["default", "in-order", "random"] = "default",
        seed: int = 0,
        shard: tuple[int, int] = (0, 0),
        results: PathLike | None = None,
        name: str | None = None,
        objective: str = "time",
        progress: Progress | None = None,
    ) -> None:
        super().__init__(job and job._mock)
        check_mappings(parameters=parameters, problem=problem)
        if clashes := set(parameters) & {objective, *COLUMNS}:
            raise BadArgumentError(
                f"{min(clashes)} names a column of the results, and so no parameter"
            )
        if single := [key for key, it in parameters.items() if not isinstance(it, Iterable)]:
            raise TypeError(f"the parameter {single[0]} needs a list of values")
        given = {key: it if isinstance(it, str) else list(it) for key, it in parameters.items()}
        if unnamed := [key for key in given if not key.isidentifier()]:
            raise BadArgumentError(f"{unnamed[0]!r} cannot be the name of a parameter")
        if empty := [key for key, values in given.items() if not values]:
            raise BadArgumentError(f"the parameter {empty[0]} has no values")
        tests: list[Any] = (
            [conditions]
            if isinstance(conditions, str) or callable(conditions)
            else list(conditions)
        )
        if others := [test for test in tests if not (isinstance(test, str) or callable(test))]:
            raise TypeError(f"a condition is a string or a function, and not {others[0]!r}")
        self._values = {
            key: {} if isinstance(values, str) else {spell(value): value for value in values}
            for key, values in given.items()
        }
        self._conditions = [test for test in tests if callable(test)]
        self._job, self._objective, self._progress = job, objective, progress
        self._fault: str | None = None
        self._sizes = list(problem or ())
        self._callers: set[int] = set()
        self._was_stopped = False
        _core.search_create(
            self,
            strings([f"{key}={spell_values(values)}" for key, values in given.items()]),
            strings([test for test in tests if isinstance(test, str)]),
            bool(self._conditions),
            ",".join(f"{key}={size}" for key, size in problem.items()) if problem else None,
            job._fields if job else None,
            name,
            objective,
            None if results is None else os.fspath(results),
            evaluations,
            seconds,
            seed,
            number_of(strategy, ("default", "in-order", "random"), "a strategy"),
            shard,
        )

    def _read(self, defines: list[str]) -> Configuration:
        texts = {key: text for key, _, text in (define.partition("=") for define in defines)}
        return {
            key: values[texts[key]] if texts[key] in values else read_value(texts[key])
            for key, values in self._values.items()
        }

    def _row(self, fields: _core._Trial) -> Row:
        defines, order, verdict, value, unit, message = fields
        columns = (unit, VERDICTS[verdict], reword(message), order)
        return self._read(defines) | {
            self._objective: math.nan if verdict else value,
            **dict(zip(COLUMNS, columns, strict=True)),
        }

    def _accepts(self, defines: list[str]) -> bool:
        configuration = Parameters(self._read(defines), self._sizes)
        return all(condition(configuration) for condition in self._conditions)

    def _check(self, contents: list[tuple[bytes, _core._Layout] | None]) -> str | None:
        assert self._job
        self._fault = self._job._judge(contents)
        return self._fault

    def _report(self, fields: _core._Trial | None, done: int, total: int) -> bool:
        if fields and self._progress:
            self._progress(done, total or None, self._row(fields) | {"order": done - 1})
        return True

    @contextlib.contextmanager
    def _using(self, *, goes_on: bool = True) -> Iterator[None]:
        """A callback runs under the search's lock, and an exception in one stops the search."""
        thread = threading.get_ident()
        if thread in self._callers:
            raise BadArgumentError("a search cannot be used from one of its own callbacks")
        if goes_on and self._was_stopped:
            raise BadArgumentError(
                "the search was stopped; a new one goes on from the same `results`"
            )
        self._callers.add(thread)
        try:
            yield
        except BaseException as error:
            frames = {frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__)}
            self._was_stopped |= not isinstance(error, Error) or bool(frames & CALLBACKS)
            raise
        finally:
            self._callers.remove(thread)

    def run(self) -> list[Row]:
        """Measures the job until the search ends, with compiles running ahead. Returns `rows`."""
        with self._using():
            _core.search_run(self)
        return self.rows

    @property
    def rows(self) -> list[Row]:
        """The results so far, with the best first and the failed ones last.

        A row has the parameters, the objective (NaN for a failure), its `unit`, a `verdict`, a
        `message` that says why it failed, and its place in the `order` of evaluation.
        """
        with self._using(goes_on=False):
            return [self._row(fields) for fields in _core.search_results(self)]

    def ask(self, configuration: Mapping[str, object] | None = None) -> Trial | None:
        """Gives the next trial, or None once the budget or the space is used up.

        Another optimiser passes the configuration that it wants. One that breaks a condition, or
        has been given before, raises NotFoundError.
        """
        check_mappings(configuration=configuration)
        wanted = [f"{key}={spell(value)}" for key, value in (configuration or {}).items()]
        with self._using():
            found = _core.search_ask(self, strings(wanted))
        return found and Trial(self, found[0], self._read(found[1][0]))

    def __iter__(self) -> Iterator[Trial]:
        return iter(self.ask, None)

    def _handle_of(self, trial: Trial) -> object:
        if trial._search is not self or trial._handle is None:
            raise BadArgumentError("the trial is another search's, or has been told already")
        return trial._handle

    def measure(self, trial: Trial) -> Row:
        """Compiles, checks and times the job in the trial's configuration."""
        with self._using():
            return self._row(_core.search_measure(self, self._handle_of(trial)))

    def tell(
        self,
        trial: Trial,
        value: float | None = None,
        *,
        verdict: Verdict = "correct",
        message: str = "",
    ) -> None:
        """Records what `measure` has found, or else the caller's own value or verdict."""
        number = number_of(verdict, VERDICTS, "a verdict")
        is_own = value is not None or number > 0
        trial._message = message if is_own else trial._message
        own = math.nan if value is None else value
        with self._using(goes_on=False):
            _core.search_tell(
                self, self._handle_of(trial), number if is_own else -1, own, trial._message
            )
        trial._handle = None


def label_of(row: Row, parameters: Iterable[str]) -> str:
    return " ".join(f"{key}={row[key]}" for key in parameters)


class Printer:
    """Shows progress on standard error: each new best, the first failure, and a count."""

    def __init__(self, parameters: Iterable[str], objective: str) -> None:
        self.parameters, self.objective, self.best = list(parameters), objective, math.inf
        self.has_shown_failure = False
        self.erase = "\r\033[K" if sys.stderr.isatty() else ""

    def __call__(self, done: int, total: int | None, row: Row) -> None:
        line = f"{self.erase}{done}/{total}" if total else f"{self.erase}{done}"
        if row[self.objective] < self.best:
            self.best = row[self.objective]
            label = label_of(row, self.parameters)
            print(f"{line}: {self.best:.4g} {row['unit']} with {label}", file=sys.stderr)
        elif row["message"] and not self.has_shown_failure:
            self.has_shown_failure = True
            print(f"{line}: the first failure: {row['message']}", file=sys.stderr)
        elif self.erase:
            print(line, end="", file=sys.stderr, flush=True)


def tune(
    source: SourceLike,
    name: str,
    arguments: Iterable[Any],
    parameters: Mapping[str, str | Iterable[object]],
    *,
    progress: Progress | bool = True,
    **options: Any,
) -> list[Row]:
    """Finds the fastest configuration of a kernel, and returns a row for each, with the best first.

    The keywords are those of Job and of Search. Progress is shown on standard error by default.
    If no configuration is valid, this raises NotFoundError with the first one's cause. Search.run
    returns the rows even then.
    """
    check_keywords("tune", options, keywords_of(Search, Job, Source, benchmark_options))
    searching = take_keywords(Search, options)
    printer = Printer(parameters, searching.get("objective", "time")) if progress is True else None
    job = Job(source, name, arguments, **options)
    try:
        rows = Search(
            parameters, job, progress=progress if callable(progress) else printer, **searching
        ).run()
    finally:
        if printer:
            print(printer.erase, end="", file=sys.stderr)
    if not rows:
        raise NotFoundError("no configuration was evaluated")
    if rows[0]["verdict"] != "correct":
        first = min(rows, key=lambda row: row["order"])
        raise NotFoundError(
            f"no configuration is valid, of {len(rows)} tried; "
            f"with {label_of(first, parameters)}: {first['message']}"
        )
    return rows
