"""What the first half of the job tells the second.

A prepared folder holds plan.json and the trees original/ and fixed/, with
expected.txt if the output is to be checked. For findings that are to be
reproduced, it holds witnesses.json and a folder of two such trees for each.
For a project's own commands, the plan is project.json.
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from .status import Trouble

EXPECTED = "expected.txt"
ORIGINAL = "original"
FIXED = "fixed"
FINDINGS = "findings"

Kind = TypeVar("Kind", bound="Stored")


@dataclass
class Stored:
    FILE: ClassVar[str]

    def save(self, folder: Path) -> None:
        (folder / self.FILE).write_text(
            json.dumps(asdict(self), indent=1) + "\n")

    @classmethod
    def load(cls: type[Kind], folder: Path) -> Kind:
        try:
            return cls(**json.loads((folder / cls.FILE).read_bytes()))
        except (ValueError, TypeError) as error:
            raise Trouble(f"'{folder / cls.FILE}' is damaged") from error


@dataclass
class Fixes:
    diff: str
    findings_left: list[str]
    # The files that cuda-tidy could not parse in full, with the reasons.
    not_understood: list[str]


@dataclass
class Plan(Fixes, Stored):
    FILE = "plan.json"

    # The nvcc flags of each source file. Paths are relative to either tree.
    units: dict[str, list[str]]
    link_flags: list[str]
    arguments: list[str]
    seconds: float
    sanitizes: bool
    fixed_only: bool


@dataclass
class ProjectPlan(Fixes, Stored):
    FILE = "project.json"

    # Both are for a shell, at the top of either tree.
    build: str
    test: str
    seconds: float
    sanitizes: bool
    fixed_only: bool


@dataclass
class WitnessPlan(Stored):
    FILE = "witnesses.json"

    # The fields of each witness.case.Case.
    cases: list[dict[str, Any]]
    seconds: float
    not_understood: list[str]


PLANS = {Plan.FILE, ProjectPlan.FILE, WitnessPlan.FILE}
