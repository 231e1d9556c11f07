"""Prints the parts of the report."""

from __future__ import annotations

from collections.abc import Sequence

from .execute import Outcome
from .machine import Device
from .plan import Fixes
from .status import Status

MOST_LINES = 20
_MOST_COLUMNS = 300


def section(heading: str, lines: Sequence[str], indent: str = "") -> None:
    if not lines:
        return
    print(f"{indent}{heading}:")
    for line in lines[:MOST_LINES]:
        cut = " ..." if len(line) > _MOST_COLUMNS else ""
        print(f"{indent}  {line[:_MOST_COLUMNS]}{cut}".rstrip())
    if len(lines) > MOST_LINES:
        print(f"{indent}  ... and {len(lines) - MOST_LINES} more")


def fixes(plan: Fixes) -> None:
    print(plan.diff or "cuda-tidy changed nothing.\n", end="")
    section("Findings left", plan.findings_left)
    section("Not understood by cuda-tidy", plan.not_understood)
    print(flush=True)


def device(gpu: Device | None) -> None:
    if not gpu:
        print("Device: none")
        return
    print(f"Device: {gpu.name} ({gpu.architecture})")
    print("  It can read pageable host memory, so a host pointer in a kernel"
          " works here\n  and crashes on most other systems."
          if gpu.reads_pageable_memory else
          "  It cannot read pageable host memory.")


def version(name: str, outcome: Outcome, without_faults: str) -> None:
    print(f"{name}: {'; '.join(outcome.faults) or without_faults}")
    for heading, text in outcome.details.items():
        section(heading, text.splitlines(), "  ")


def unproven(plan: Fixes, subject: str, has_run: bool,
             step: str) -> tuple[Status, str] | None:
    """The verdict on a version that had no fault, and yet is not shown right.
    `step` is what takes a GPU, such as "run"."""
    if plan.not_understood:
        return Status.TROUBLE, (f"{subject} was built, but cuda-tidy did not "
                                "understand all of it.")
    if not has_run:
        return Status.NO_GPU, (f"{subject} was built but not {step}: there is "
                               "no GPU here. See --pack.")
    return None
