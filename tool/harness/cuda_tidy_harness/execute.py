"""Runs a built program, and says what was wrong with the run."""

from __future__ import annotations

import difflib
import re
from dataclasses import dataclass, field
from pathlib import Path

from . import process
from .plan import Plan
from .status import Trouble

# A program runs about this many times slower under compute-sanitizer.
SANITIZER_SLOWDOWN = 10


@dataclass
class Outcome:
    faults: list[str] = field(default_factory=list)
    # Texts that show more, by heading.
    details: dict[str, str] = field(default_factory=dict)
    stdout: bytes = b""


def _lines(output: bytes) -> list[str]:
    return [line.decode(errors="backslashreplace")
            for line in output.splitlines()]


def changed_lines(before: list[str], after: list[str],
                  context: int = 3) -> list[str]:
    """A diff with no headings."""
    changes = difflib.unified_diff(before, after, n=context, lineterm="")
    return [line for line in list(changes)[2:] if not line.startswith("@@")]


def _compare(outcome: Outcome, expected: bytes) -> None:
    # Enough for a report, and difflib is slow on long texts.
    most_compared = 200
    wanted, printed = _lines(expected), _lines(outcome.stdout)
    if wanted == printed:
        return
    first = next((index for index, pair in enumerate(zip(wanted, printed))
                  if pair[0] != pair[1]), min(len(wanted), len(printed)))
    outcome.faults.append(f"printed the wrong output at line {first + 1}")
    window = slice(first, first + most_compared)
    outcome.details["expected (-) and printed (+)"] = "\n".join(
        changed_lines(wanted[window], printed[window]))


def _sanitize(outcome: Outcome, program: Path, plan: Plan,
              sanitizer: str) -> None:
    log = program.with_name("sanitizer.log")
    result = process.run(
        [sanitizer, "--leak-check=full", "--show-backtrace=device",
         "--log-file", log, program, *plan.arguments],
        seconds=plan.seconds * SANITIZER_SLOWDOWN)
    report = log.read_text(errors="replace") if log.exists() else ""
    summary = re.search(r"ERROR SUMMARY: (\d+) errors?", report)
    if "Device not supported" in report or not (summary or result.limit):
        raise Trouble("compute-sanitizer does not work here: "
                      + (report or result.text()).strip().partition("\n\n")[0])
    if summary and int(summary[1]):
        outcome.faults.append(
            f"had {summary[0].partition(': ')[2]} under compute-sanitizer")
        outcome.details["compute-sanitizer"] = report
    elif result.failure():
        outcome.faults.append(f"{result.failure()} under compute-sanitizer")


def execute(program: Path, plan: Plan, expected: bytes | None,
            sanitizer: str | None) -> Outcome:
    error_file = program.with_name("error.txt")
    result = process.run(
        [program, *plan.arguments], seconds=plan.seconds,
        environment={"CUDA_TIDY_HARNESS_ERROR_FILE": str(error_file)})
    outcome = Outcome(stdout=result.stdout)
    if result.failure():
        outcome.faults.append(result.failure())
    if error_file.exists():
        error = error_file.read_text().partition("\n")[0]
        outcome.faults.append(f"left a CUDA error behind: {error}")
    outcome.details["output"] = result.stdout.decode(errors="replace")
    outcome.details["standard error"] = result.stderr.decode(errors="replace")
    if result.limit:
        return outcome
    if expected is not None:
        _compare(outcome, expected)
    # A program that has failed already is not worth the slow run.
    if sanitizer and not outcome.faults:
        _sanitize(outcome, program, plan, sanitizer)
    return outcome
