"""What the first half of the job tells the second.

A prepared folder holds plan.json, the trees original/ and fixed/, and
expected.txt if the output is to be checked.
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from .status import Trouble

PLAN = "plan.json"
EXPECTED = "expected.txt"
ORIGINAL = "original"
FIXED = "fixed"


@dataclass
class Plan:
    # The nvcc flags of each source file. Paths are relative to either tree.
    units: dict[str, list[str]]
    link_flags: list[str]
    arguments: list[str]
    seconds: float
    sanitizes: bool
    fixed_only: bool
    diff: str
    findings_left: list[str]
    # The files that cuda-tidy could not parse in full, with the reasons.
    not_understood: list[str]

    def save(self, folder: Path) -> None:
        (folder / PLAN).write_text(json.dumps(asdict(self), indent=1) + "\n")

    @staticmethod
    def load(folder: Path) -> "Plan":
        try:
            return Plan(**json.loads((folder / PLAN).read_bytes()))
        except (ValueError, TypeError) as error:
            raise Trouble(f"'{folder / PLAN}' is damaged") from error
