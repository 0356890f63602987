"""Tuning in one call, with its progress shown."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from ._errors import NotFoundError
from ._job import Job
from ._kernel import benchmark_options
from ._keywords import check_keywords, keywords_of, take_keywords
from ._search import Progress, Row, Search
from ._source import Source, SourceLike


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
