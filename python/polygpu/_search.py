"""A search of a space of parameters."""

from __future__ import annotations

import contextlib
import math
import os
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal, TypeAlias, get_args

from . import _core
from ._errors import BadArgumentError, Error
from ._job import Job
from ._keywords import check_mappings
from ._source import PathLike, spell, strings
from ._texture import number_of
from ._wording import reword

Configuration: TypeAlias = dict[str, Any]
Row: TypeAlias = dict[str, Any]
Progress: TypeAlias = "Callable[[int, int | None, Row], object]"
# The verdicts are in the order of the C library's constants.
Verdict = Literal["correct", "compile", "constraints", "correctness", "runtime", "timeout"]
VERDICTS = get_args(Verdict)
CALLBACKS = {"_accepts", "_check", "_report"}
COLUMNS = ("unit", "verdict", "message", "order")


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
        # The library reads the message after this returns, so the search keeps it alive.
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
