"""Copies a program twice, and has cuda-tidy fix one of the copies."""

from __future__ import annotations

import difflib
import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import includes
from .plan import FIXED, ORIGINAL
from .program import Program
from .tidy import Tidy


def _lines(file: Path) -> list[str]:
    return re.findall(r".*\n|.+", file.read_bytes().decode(errors="replace"))


class Copies:
    """The trees mirror the deepest folder that holds all of the files."""

    def __init__(self, program: Program, folder: Path) -> None:
        self._original = folder / ORIGINAL
        self._fixed = folder / FIXED
        self._files = set(program.link.binaries)
        self._folders: set[Path] = set()
        for source, flags in program.units.items():
            self._files |= includes.files_read(source, flags)
            self._folders.update(filter(
                includes.is_copied,
                flags.include_folders + flags.system_folders))
        self._files |= includes.settings_for(self._files)
        self._folders.update(file.parent for file in self._files)
        self._root = Path(os.path.commonpath(list(self._folders)))

        self.units = {self._inside(source): flags.to_compile(self._moved)
                      for source, flags in program.units.items()}
        self.link_flags = [*map(self._inside, program.link.binaries),
                           *program.link.others]
        for tree in (self._original, self._fixed):
            for each in self._folders:
                (tree / self._inside(each)).mkdir(parents=True, exist_ok=True)
            for each in self._files:
                shutil.copyfile(each, tree / self._inside(each))

    def _inside(self, path: Path) -> str:
        return str(path.relative_to(self._root))

    def _moved(self, path: Path) -> str | None:
        is_copied = path in self._files or path in self._folders
        return self._inside(path) if is_copied else None

    def _shown(self, inside: str) -> str:
        """The name by which the user knows a file of the copy."""
        inside = inside.removeprefix(f"{self._fixed}/")
        return os.path.relpath(self._root / inside)

    def _describe(self, entry: dict[str, Any]) -> str:
        line = f":{entry['line']}" if entry["line"] else ""
        return f"{self._shown(entry['path'])}{line}: {entry['message']}"

    def fix(self, tidy: Tidy) -> tuple[list[str], list[str]]:
        """Returns the findings and the compile errors that are left."""
        database = self._fixed / "compile_commands.json"
        database.write_text(json.dumps([
            {"directory": str(self._fixed), "file": source,
             "arguments": ["nvcc", *flags, "-c", source]}
            for source, flags in self.units.items()]))
        # cuda-tidy changes nothing outside the repository that it is in.
        boundary = self._fixed / ".git"
        boundary.touch()
        report = json.loads(tidy.run(
            ["-p", ".", "--fix", "--unsafe-fixes", "--quiet",
             "--output-format=json",
             *(self._fixed / source for source in self.units
               if not source.endswith(".c"))], self._fixed))
        database.unlink()
        boundary.unlink()

        findings = []
        for found in report["findings"]:
            findings.append(f"{self._describe(found)} [{found['check']}]")
            findings += ["  " + self._describe(note) for note in found["notes"]
                         if note["message"].startswith("no fix")]
        return findings, [
            self._describe(error) for file in report["files"]
            if file["status"] != "analysed" for error in file["errors"]]

    def diff(self) -> Iterator[str]:
        for inside in sorted(map(self._inside, self._files)):
            name = self._shown(inside)
            for line in difflib.unified_diff(
                    _lines(self._original / inside),
                    _lines(self._fixed / inside), f"a/{name}", f"b/{name}"):
                yield line if line.endswith("\n") else (
                    line + "\n\\ No newline at end of file\n")
