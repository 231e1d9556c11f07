"""Reads nvcc flags just far enough to move a program to another folder."""

from __future__ import annotations

import os
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .status import Trouble

# The short and the long name of each flag that is looked at.
_LONG_NAMES = {
    "-I": "--include-path",
    "-isystem": "--system-include",
    "-include": "--pre-include",
    "-L": "--library-path",
    "-x": "--x",
    "-std": "--std",
    "-ccbin": "--compiler-bindir",
    "-arch": "--gpu-architecture",
    "-gencode": "--generate-code",
    "-o": "--output-file",
    "-Xcompiler": "--compiler-options",
    "-Xlinker": "--linker-options",
    "-optf": "--options-file",
}
_SHORT_NAMES = {long: short for short, long in _LONG_NAMES.items()}
_LATE = "-idirafter"
_BINARIES = (".a", ".o", ".so")


def _words_in(name: str, outer: Sequence[str]) -> list[str]:
    if name in outer:
        raise Trouble(f"the options file '{name}' includes itself")
    try:
        return shlex.split(os.fsdecode(Path(name).read_bytes()))
    except (OSError, ValueError) as error:
        raise Trouble(
            f"cannot read the options file '{name}': {error}") from error


def _pairs(words: Sequence[str],
           outer: Sequence[str] = ()) -> Iterator[tuple[str, str]]:
    """Each known flag by its short name, and any other word under ''."""
    rest = iter(words)
    for word in rest:
        name, equals, value = word.partition("=")
        name = _SHORT_NAMES.get(name, name)
        if name == "-optf":
            for file in (value if equals else next(rest, "")).split(","):
                yield from _pairs(_words_in(file, outer), [*outer, file])
            continue
        if name in _LONG_NAMES:
            yield name, value if equals else next(rest, "")
            continue
        name = next((each for each in ("-I", "-L", "-isystem")
                     if word.startswith(each)), "")
        yield name, word.removeprefix(name)


def values(words: Sequence[str], *names: str) -> list[str]:
    """The values that the flags with these short names are given."""
    return [value for name, value in _pairs(words) if name in names]


def absolute(path: str | Path) -> Path:
    """Keeps links, since `#include "..."` looks beside the name as given."""
    return Path(os.path.abspath(path))


@dataclass
class Flags:
    include_folders: list[Path] = field(default_factory=list)
    system_folders: list[Path] = field(default_factory=list)
    # Those that are searched after the system's own.
    late_folders: list[Path] = field(default_factory=list)
    # Relative ones are searched for like any header.
    forced_includes: list[Path] = field(default_factory=list)
    # Object files and libraries.
    binaries: list[Path] = field(default_factory=list)
    language: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)

    @staticmethod
    def read(words: Sequence[str]) -> "Flags":
        """Relative paths start at the working folder."""
        flags = Flags()
        for name, value in _pairs(words):
            paths = [absolute(each) for each in value.split(",")]
            if name == "-I":
                flags.include_folders += paths
            elif name == "-isystem":
                flags.system_folders += paths
            elif name == "-include":
                flags.forced_includes += [
                    absolute(each) if os.path.isfile(each) else Path(each)
                    for each in value.split(",")]
            elif name == "-Xcompiler" and value.startswith(_LATE + "/"):
                flags.late_folders.append(Path(value.removeprefix(_LATE)))
            elif name == "-L":
                flags.others += [f"-L{each}" for each in paths]
            elif name == "-x":
                flags.language = [name, value]
            elif name == "-o":
                continue
            elif name:
                flags.others.append(f"{name}={value}")
            elif value.endswith(_BINARIES) and os.path.isfile(value):
                flags.binaries.append(absolute(value))
            else:
                flags.others.append(value)
        return flags

    def search_folders(self) -> list[Path]:
        return self.include_folders + self.system_folders + self.late_folders

    def to_compile(self, moved: Callable[[Path], str | None]) -> list[str]:
        """`moved` gives the new name of a path that was copied."""
        words = self.language + self.others
        for folder in self.include_folders:
            words.append(f"-I{moved(folder) or folder}")
        # A library may include files in ways that no scan can follow, so the
        # original stands behind the copy.
        for folder in self.system_folders:
            words += [f"-isystem={each}" for each in (moved(folder), folder)
                      if each]
        for folder in self.late_folders:
            # nvcc hands this to a shell as it is.
            words.append("-Xcompiler=" + shlex.quote(
                f"{_LATE}{moved(folder) or folder}"))
        for header in self.forced_includes:
            words += ["-include", moved(header) or str(header)]
        return words
