"""Copies a whole project twice, and has cuda-tidy fix one of the copies."""

from __future__ import annotations

import argparse
import filecmp
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from .. import program
from ..plan import ProjectPlan
from ..prepare import Copies
from ..status import Trouble
from ..tidy import Tidy

# These hold the path of the user's own files, and a build would go there.
_CONFIGURED = {"CMakeCache.txt", "CMakeFiles", "meson-private"}
_CODE = {".cu", ".cuh", ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp",
         ".hxx", ".inl"}


def _is_left_out(path: Path) -> bool:
    if path.name == ".git" or path.name in _CONFIGURED:
        return True
    return (any((path / each).exists() for each in _CONFIGURED)
            and not (path / "CMakeLists.txt").exists())


def _copy(root: Path, folder: Path, target: Path,
          skipped: set[Path]) -> Iterator[str]:
    """Yields the files that it copies."""
    target.mkdir()
    for each in folder.iterdir():
        if each in skipped or _is_left_out(each):
            continue
        if each.is_symlink():
            # One that stays in the project must stay in the copy.
            real = each.resolve()
            (target / each.name).symlink_to(
                os.path.relpath(real, folder) if real.is_relative_to(root)
                else real)
        elif each.is_dir():
            yield from _copy(root, each, target / each.name, skipped)
        elif each.is_file():
            # Code looks new, so that no old object file passes for its build.
            copy = shutil.copy if each.suffix in _CODE else shutil.copy2
            copy(each, target / each.name)
            yield str(each.relative_to(root))


def prepare(asked: argparse.Namespace, tidy: Tidy, folder: Path) -> ProjectPlan:
    root = Path(asked.files[0] if asked.files else ".").resolve()
    if not root.is_dir():
        raise Trouble(f"'{root}' is not a folder")
    found = program.find(tidy, asked.database, [str(root)], asked.flags,
                         guesses=True)
    copies = Copies(root, folder)
    skipped = {folder, *([asked.pack.resolve()] if asked.pack else [])}
    files = list(_copy(root, root, copies.original, skipped))
    shutil.copytree(copies.original, copies.fixed, symlinks=True)

    def moved(path: Path) -> str | None:
        if not path.is_relative_to(root):
            return None
        inside = path.relative_to(root)
        return str(inside) if (copies.fixed / inside).exists() else None

    units = {inside: flags.to_compile(moved)
             for source, flags in found.units.items()
             if (inside := moved(source))}
    # The files are compared only once they have been fixed.
    fixes = copies.fix(tidy, units, (
        each for each in files
        if not filecmp.cmp(copies.original / each, copies.fixed / each)))
    return ProjectPlan(**vars(fixes), build=asked.build, test=asked.test,
                       seconds=asked.timeout, sanitizes=asked.sanitize,
                       fixed_only=asked.fixed_only)
