"""What `cuda-tidy --replays` says of a finding in a kernel."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Buffer:
    # The C++ type of the numbers in it.
    filling: str
    # The bytes on either side of the pointer.
    before: int
    after: int
    # "known" from the launch, "implied" by a guard or the grid, or "ample".
    source: str


@dataclass
class Part:
    """A number or a pointer in an argument."""
    name: str
    offset: int
    type: str
    value: int
    buffer: Buffer | None = None


@dataclass
class Parameter:
    name: str
    # The bytes of a struct. Anything else has one part.
    size: int | None
    parts: list[Part]


@dataclass
class Access:
    path: str
    # Of its statement.
    first_line: int
    last_line: int
    # Of its own text. There is none inside a macro.
    offset: int
    length: int


@dataclass
class Replay:
    # "overrun", "uncovered", "race", "unset", "barrier" or "mask".
    symptom: str
    # The source file that defines the kernel, and an expression for that.
    unit: str
    kernel: str
    grid: list[int]
    block: list[int]
    shared_bytes: int | None
    parameters: list[Parameter]
    constants: dict[str, int]
    # Where the fault should show, and the other side of a race.
    accesses: list[Access]
    # The array or the pointer at fault, by name.
    buffer: str
    is_shared: bool
    # The grid ends at the limit, so no thread meets the wrong guard.
    is_latent: bool
    covering_grid: list[int] = field(default_factory=list)

    @staticmethod
    def read(entry: dict[str, Any]) -> Replay:
        def part(each: dict[str, Any]) -> Part:
            made = Part(**each)
            made.buffer = Buffer(**each["buffer"]) if made.buffer else None
            return made

        replay = Replay(**entry)
        replay.accesses = [Access(**each) for each in entry["accesses"]]
        replay.parameters = [
            Parameter(each["name"], each["size"], [*map(part, each["parts"])])
            for each in entry["parameters"]]
        return replay

    def argument_at_fault(self) -> Buffer | None:
        return next((part.buffer for each in self.parameters
                     for part in each.parts
                     if part.name == self.buffer and not self.is_shared), None)

    def compares_results(self) -> bool:
        """No sanitizer sees these, so they show only in what is computed."""
        return self.symptom == "uncovered" or (
            self.symptom == "race" and not self.is_shared)
