"""Runs cuda-tidy itself."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import process
from .status import Trouble


@dataclass
class Tidy:
    program: Path
    options: list[str]

    def run(self, arguments: Sequence[str | Path],
            folder: Path | None = None) -> bytes:
        """Returns the report. A failure that left none is trouble."""
        result = process.run([self.program, *arguments, *self.options], folder)
        if result.status and not result.stdout:
            _, _, why = result.text().strip().rpartition("cuda-tidy: error: ")
            raise Trouble(why or f"cuda-tidy {result.failure()}")
        return result.stdout
