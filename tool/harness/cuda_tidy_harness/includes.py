"""Finds the files that a copy of a program needs, without a compiler.

Every branch of an `#if` counts, since the GPU machine may take another one.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from .flags import Flags, absolute

# A macro whose whole value is a file name may be used in an #include.
_NAME = r'(?:"([^"\n]+)"|<([^>\n]+)>)'
_DIRECTIVE = re.compile(
    rf"#[ \t]*(?:include[ \t]*|define[ \t]+\w+[ \t]+){_NAME}")
_MACRO_FLAG = re.compile(rf"-D\w+={_NAME}")
_SETTINGS = (".clang-tidy", ".clang-format", "_clang-format")


def is_copied(folder: Path) -> bool:
    """The system's, CUDA's and Thrust's headers stay where they are."""
    return folder.is_dir() and not folder.is_relative_to("/usr/include") and (
        not any((folder / header).exists() for header in (
            "cuda_runtime_api.h", "thrust/version.h", "cub/version.cuh",
            "cuda/std/version")))


def _look_up(name: str, folders: list[Path]) -> Iterator[Path]:
    if not os.path.isabs(name):
        yield from (absolute(folder / name) for folder in folders
                    if os.path.isfile(folder / name))


def files_read(source: Path, flags: Flags) -> set[Path]:
    search = list(filter(is_copied, flags.search_folders()))
    pending = [source]
    for header in flags.forced_includes:
        pending += ([header] if header.is_absolute()
                    else _look_up(str(header), search))
    for quoted, angled in _MACRO_FLAG.findall(" ".join(flags.others)):
        pending += _look_up(quoted or angled, [source.parent, *search])
    found: set[Path] = set()
    while pending:
        file = pending.pop()
        if file in found:
            continue
        found.add(file)
        text = os.fsdecode(file.read_bytes())
        for quoted, angled in _DIRECTIVE.findall(text):
            pending += (_look_up(quoted, [file.parent, *search]) if quoted
                        else _look_up(angled, search))
    return found


def settings_for(files: set[Path]) -> set[Path]:
    """The files that say which checks run, and how a fix is laid out."""
    folders = {folder for file in files for folder in file.parents}
    return {folder / name for folder in folders for name in _SETTINGS
            if os.path.isfile(folder / name)}
