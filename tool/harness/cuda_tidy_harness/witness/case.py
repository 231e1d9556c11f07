"""One finding that is to be reproduced, and what came of it."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import Any

PROGRAM = "cuda_tidy_witness.cu"
SUPPORT = "cuda_tidy_witness.cuh"


@dataclass
class Case:
    path: str
    line: int
    column: int
    check: str
    message: str
    # Why it has no program, if it has none.
    obstacle: str = ""
    # The rest is for one that has. Its folder holds a tree for each version.
    folder: str = ""
    flags: list[str] = field(default_factory=list)
    has_fix: bool = False
    replay: dict[str, Any] = field(default_factory=dict)

    def heading(self) -> str:
        return (f"{self.path}:{self.line}:{self.column}: {self.message} "
                f"[{self.check}]")


class Ending(Enum):
    CONFIRMED = "confirmed"
    NOT_REPRODUCED = "not reproduced"
    NOT_TRIED = "could not be tried"


@dataclass
class Result:
    ending: Ending
    reason: str
    # For a confirmed finding with a fix.
    is_cured: bool | None = None
    after_fix: str = ""
    # What nvcc or the sanitizer printed.
    detail: str = ""
    is_built: bool = False
