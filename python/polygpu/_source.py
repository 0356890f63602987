"""Kernel source, with all that says how to compile it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _core
from ._errors import BadArgumentError
from ._keywords import check_mappings

Language: TypeAlias = Literal["cuda", "hip", "opencl", "portable"]
PathLike: TypeAlias = "str | os.PathLike[str]"
# In the order of pgpu_language.
EXTENSIONS = {None: "", "cuda": "cu", "hip": "hip", "opencl": "cl", "portable": "pgpu"}
KEYWORDS: dict[Language, str] = {
    "portable": r"\bPGPU_KERNEL\b",
    "cuda": r"\b__global__\b",
    "opencl": r"\b__kernel\b|\bkernel\s+(void|__attribute__)",
}


def language_number(language: str | None) -> int:
    if language not in EXTENSIONS:
        raise BadArgumentError(f"a language is cuda, hip, opencl or portable, and not {language!r}")
    return list(EXTENSIONS).index(language)


def listed(items: Iterable[PathLike] | None) -> list[str]:
    """One string or path alone is a list of one."""
    each = [items] if isinstance(items, (str, os.PathLike)) else items or ()
    return [os.fspath(item) for item in each]


def strings(items: Iterable[PathLike] | None) -> _core.Handle | None:
    """Makes the library's list of strings."""
    texts = tuple(listed(items))
    if not texts:
        return None
    handle = _core.Handle(texts)
    _core.strings(handle)
    return handle


def spell(value: object) -> str:
    """Spells a value as a define has it."""
    return str(int(value)) if isinstance(value, (bool, np.bool_)) else str(value)


def read_source(code: PathLike, language: str | None) -> tuple[str, str | None, int]:
    """Gives a pgpu_source. A string with neither a brace nor a line break names a file."""
    if not isinstance(code, str) or not re.search(r"[{\n]", code):
        path = os.fspath(code)
        return (
            path,
            None,
            _core.language_of_path(path) if language is None else language_number(language),
        )
    language = language or next(
        (name for name, it in KEYWORDS.items() if re.search(it, code)), None
    )
    if language is None:
        raise BadArgumentError("the source has no kernel that shows its language; give `language`")
    number = language_number(language)
    return f"kernel.{EXTENSIONS[language]}", code, number


@dataclass(frozen=True)
class Source:
    """A file or a text, and how to compile it. Where there are no options, a path or text will do.

    A file's language follows from its extension, and a text's from how it marks its kernels.

    `code`             The path or the text.
    `language`         The language, where neither of those shows it.
    `defines`          Macros by name. One whose value is None is only defined.
    `options`          Passed to the compiler unchanged.
    `include_folders`  Where headers are searched for.
    `headers`          The text of headers, by the names under which they are included.
    `linked`           Further paths or texts, each compiled by itself and linked into the program.
    `constants`        The names of the constants whose types set_constant needs to know.
    `fast_math`        Whether to pass the compiler its own fast-math option.
    `host_code`        Whether the source may have host code, such as a main function, which is
                       never run. Such a source may need nvcc or AMD's clang.
    """

    code: PathLike
    _: KW_ONLY
    language: Language | None = None
    defines: Mapping[str, object] = field(default_factory=dict)
    options: Iterable[str] = ()
    include_folders: Iterable[PathLike] = ()
    headers: Mapping[str, str] = field(default_factory=dict)
    linked: Iterable[PathLike] = ()
    constants: Iterable[str] = ()
    fast_math: bool = False
    host_code: bool = False

    def __post_init__(self) -> None:
        check_mappings(defines=self.defines, headers=self.headers)
        if isinstance(self.constants, Mapping):
            raise TypeError(
                "a source's `constants` is a list of names; set_constant gives their values"
            )

    @classmethod
    def _of(cls, source: SourceLike, **options: Any) -> Source:
        """Gives a Source for a path, a text or another Source, with these options in place."""
        return (
            cls(**vars(source) | options) if isinstance(source, Source) else cls(source, **options)
        )

    def _options(self, kernels: str | Iterable[str] | None) -> _core.Handle:
        main = read_source(self.code, self.language)
        language = list(EXTENSIONS)[main[2]]
        macros = dict(self.defines or {})
        defines = [name if it is None else f"{name}={spell(it)}" for name, it in macros.items()]
        lists = (kernels, defines, self.include_folders, self.options, self.constants)
        linked = [self.linked] if isinstance(self.linked, (str, os.PathLike)) else self.linked
        handle = _core.Handle(
            (
                self.fast_math | self.host_code << 3,
                main,
                *map(strings, lists),
                tuple((self.headers or {}).items()),
                tuple(read_source(code, language) for code in linked),
            )
        )
        _core.compile_options(handle)
        return handle


SourceLike: TypeAlias = "Source | PathLike"
