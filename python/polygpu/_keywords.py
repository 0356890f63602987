"""Sharing out and checking the keywords of functions that pass some of them on."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any


def keywords_of(*functions: Callable[..., object]) -> list[str]:
    parameters = (it for each in functions for it in inspect.signature(each).parameters.values())
    return [it.name for it in parameters if it.kind is it.KEYWORD_ONLY]


def take_keywords(function: Callable[..., object], options: dict[str, Any]) -> dict[str, Any]:
    """Moves those of the options that are a function's keywords into a dict of their own."""
    return {name: options.pop(name) for name in keywords_of(function) if name in options}


def check_keywords(caller: str, given: Iterable[str], known: list[str]) -> None:
    if unknown := [name for name in given if name not in known]:
        raise TypeError(f"{caller} has no {unknown[0]!r}; it takes {', '.join(sorted(set(known)))}")


def check_mappings(**given: object) -> None:
    """Refuses each argument that is neither a mapping nor None."""
    for name, value in given.items():
        if value is not None and not isinstance(value, Mapping):
            raise TypeError(
                f"`{name}` is a dict of values by name, and not a {type(value).__name__}"
            )
