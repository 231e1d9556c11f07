"""Copies the files that a program needs, and says where each one went."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from . import includes
from .program import Program


class Mirror:
    """A tree mirrors the deepest folder that holds all of the files."""

    def __init__(self, program: Program) -> None:
        self.files = set(program.link.binaries)
        self._folders: set[Path] = set()
        for source, flags in program.units.items():
            self.files |= includes.files_read(source, flags)
            self._folders.update(
                filter(includes.is_copied, flags.search_folders()))
        self.files |= includes.settings_for(self.files)
        self._folders.update(file.parent for file in self.files)
        self.root = Path(os.path.commonpath(list(self._folders)))

        self.units = {self.inside(source): flags.to_compile(self._moved)
                      for source, flags in program.units.items()}
        self.link_flags = [*map(self.inside, program.link.binaries),
                           *program.link.others]

    def inside(self, path: Path) -> str:
        return str(path.relative_to(self.root))

    def _moved(self, path: Path) -> str | None:
        is_copied = path in self.files or path in self._folders
        return self.inside(path) if is_copied else None

    def write(self, tree: Path) -> None:
        for each in self._folders:
            (tree / self.inside(each)).mkdir(parents=True, exist_ok=True)
        for each in self.files:
            shutil.copyfile(each, tree / self.inside(each))
