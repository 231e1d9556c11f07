"""Has cuda-tidy fix one of two copies of a program."""

from __future__ import annotations

import difflib
import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .plan import FIXED, ORIGINAL, Fixes
from .tidy import Tidy


def _lines(file: Path) -> list[str]:
    return re.findall(r".*\n|.+", file.read_bytes().decode(errors="replace"))


class Copies:
    """The two trees in a folder, each of which mirrors `root`."""

    def __init__(self, root: Path, folder: Path) -> None:
        self._root = root
        self.original = folder / ORIGINAL
        self.fixed = folder / FIXED

    def _shown(self, inside: str) -> str:
        """The name by which the user knows a file of the copy."""
        inside = inside.removeprefix(f"{self.fixed}/")
        return os.path.relpath(self._root / inside)

    def _describe(self, entry: dict[str, Any]) -> str:
        line = f":{entry['line']}" if entry["line"] else ""
        return f"{self._shown(entry['path'])}{line}: {entry['message']}"

    def fix(self, tidy: Tidy, units: dict[str, list[str]],
            files: Iterable[str]) -> Fixes:
        """Takes the nvcc flags of each source file, and all that may change."""
        # cuda-tidy changes nothing outside the repository that it is in.
        boundary = self.fixed / ".git"
        boundary.mkdir()
        database = boundary / "compile_commands.json"
        database.write_text(json.dumps([
            {"directory": str(self.fixed), "file": source,
             "arguments": ["nvcc", *flags, "-c", source]}
            for source, flags in units.items()]))
        report = json.loads(tidy.run(
            ["-p", boundary, "--fix", "--unsafe-fixes", "--quiet",
             "--output-format=json",
             *(self.fixed / source for source in units
               if not source.endswith(".c"))], self.fixed))
        database.unlink()
        boundary.rmdir()

        findings = []
        for found in report["findings"]:
            findings.append(f"{self._describe(found)} [{found['check']}]")
            findings += ["  " + self._describe(note) for note in found["notes"]
                         if note["message"].startswith("no fix")]
        return Fixes("".join(self._diff(files)), findings, [
            self._describe(error) for file in report["files"]
            if file["status"] != "analysed" for error in file["errors"]])

    def _diff(self, files: Iterable[str]) -> Iterator[str]:
        for inside in sorted(files):
            name = self._shown(inside)
            for line in difflib.unified_diff(
                    _lines(self.original / inside),
                    _lines(self.fixed / inside), f"a/{name}", f"b/{name}"):
                yield line if line.endswith("\n") else (
                    line + "\n\\ No newline at end of file\n")
