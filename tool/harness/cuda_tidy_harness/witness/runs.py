"""Runs a witness's program, and compares what two runs computed."""

from __future__ import annotations

import math
import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import process
from ..status import Trouble
from . import sanitizer
from .replay import Replay

_CHUNK = 1 << 12
# Sums of floating numbers differ by about this with the order of their terms.
_ROUNDING = 1e-3


class Unsupported(Exception):
    """Older sanitizers lack some tools."""


@dataclass
class Run:
    # What a watch in the kernel saw.
    seen: str
    # Why the kernel did not end, if it did not.
    failure: str
    # The sanitizer's.
    errors: list[str]
    # The contents of the buffer at fault.
    result: bytes

    def complaint(self) -> str:
        return (sanitizer.gist_of(self.errors[0]) if self.errors
                else self.seen or self.failure)


@dataclass
class Runner:
    replay: Replay
    sanitizer: str
    seconds: float

    def _run(self, command: Sequence[str | Path]) -> Run:
        ended = process.run(command, seconds=self.seconds)
        said = re.findall(r"(?m)^witness: (.*)", ended.text())
        failure = "" if "the kernel ended" in said else (
            said[-1] if said else
            f"the program {ended.failure() or 'ended before the launch'}")
        seen = [f"a watch {each}" for each in said if each.startswith("saw ")]
        return Run("".join(seen[:1]), failure, [], b"")

    def sanitized(self, program: Path, filling: str) -> Run:
        log = program.with_name("sanitizer.log")
        log.unlink(missing_ok=True)
        run = self._run([self.sanitizer, *sanitizer.options_for(self.replay),
                         "--show-backtrace=device", "--print-limit=2000",
                         "--log-file", log, program, filling])
        text = log.read_text(errors="replace") if log.exists() else ""
        if "Device not supported" in text:
            raise Trouble("compute-sanitizer does not support this GPU")
        if not text:
            raise Unsupported("this compute-sanitizer does not take "
                              + " ".join(sanitizer.options_for(self.replay)))
        run.errors = sanitizer.errors_in(text)
        return run

    def plain(self, program: Path, filling: str,
              more_blocks: Sequence[int] = (0, 0, 0)) -> Run:
        file = program.with_name("result")
        run = self._run([program, filling, *map(str, more_blocks), file])
        if file.exists():
            run.result = file.read_bytes()
            file.unlink()
        return run


def first_difference(left: bytes, right: bytes, filling: str) -> int | None:
    """The offset in bytes of the first that rounding does not explain."""
    for start in range(0, len(left), _CHUNK):
        mine, theirs = left[start:start + _CHUNK], right[start:start + _CHUNK]
        if mine == theirs:
            continue
        if filling not in ("float", "double"):
            return start + next(index for index, (one, other)
                                in enumerate(zip(mine, theirs)) if one != other)
        size = 4 if filling == "float" else 8
        whole = len(mine) // size * size
        numbers = [struct.unpack(f"{whole // size}{filling[0]}", each[:whole])
                   for each in (mine, theirs)]
        for index, (one, other) in enumerate(zip(*numbers)):
            if not (math.isclose(one, other, rel_tol=_ROUNDING, abs_tol=1e-9)
                    or math.isnan(one) and math.isnan(other)):
                return start + index * size
    return None
