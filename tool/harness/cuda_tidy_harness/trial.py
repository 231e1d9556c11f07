"""Builds and runs the versions in a prepared folder, and gives the verdict."""

from __future__ import annotations

import tempfile
from pathlib import Path

from . import machine, report
from .build import Builder, Rejected
from .execute import Outcome, execute
from .plan import EXPECTED, FIXED, ORIGINAL, Plan
from .status import Status


def _verdict(plan: Plan, fixed: Outcome, has_run: bool,
             is_checked: bool) -> tuple[Status, str]:
    subject = "The fixed program" if plan.diff else "The program"
    if fixed.faults:
        return Status.WRONG, f"{subject} {fixed.faults[0]}."
    return report.unproven(plan, subject, has_run, "run") or (
        Status.RIGHT,
        f"{subject} ran right." if is_checked else
        f"{subject} ran without an error. Its output was not checked; see "
        "--expect.")


def conduct(folder: Path, cuda_path: Path | None,
            output: Path | None) -> Status:
    plan = Plan.load(folder)
    expected = ((folder / EXPECTED).read_bytes()
                if (folder / EXPECTED).exists() else None)
    device = machine.find_device()
    nvcc = machine.find_program("nvcc", cuda_path)
    sanitizer = (machine.find_program("compute-sanitizer", cuda_path)
                 if plan.sanitizes and device else None)
    names = [ORIGINAL, FIXED] if plan.diff and not plan.fixed_only else [FIXED]
    success = "built" if not device else ", ".join([
        "exited with status 0", "left no CUDA error",
        *(["printed the expected output"] if expected is not None else []),
        *(["passed compute-sanitizer"] if sanitizer else [])])

    report.fixes(plan)
    report.device(device)
    with tempfile.TemporaryDirectory(prefix="cuda-tidy-harness-") as scratch:
        programs = Builder(plan, nvcc, device, Path(scratch)).build(
            [folder / each for each in names])
        for name, built in zip(names, programs):
            if isinstance(built, Rejected):
                outcome = Outcome(["did not build"], {"nvcc": built.output})
            elif device:
                outcome = execute(built, plan, expected, sanitizer)
            else:
                outcome = Outcome()
            report.version(name.title() if plan.diff else "Unchanged", outcome,
                           success)
    if output and device:
        output.write_bytes(outcome.stdout)
    status, verdict = _verdict(plan, outcome, bool(device),
                               expected is not None)
    print(f"\n{verdict}")
    return status
