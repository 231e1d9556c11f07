"""Runs the user's commands on each version of a project, and compares."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from pathlib import Path

from .. import machine, process, report
from ..execute import SANITIZER_SLOWDOWN, Outcome, changed_lines
from ..plan import FIXED, ORIGINAL, ProjectPlan
from ..status import Status, Trouble

_MOST_COMPARED = 2000


def _end_of(result: process.Finished) -> str:
    """Where builds and tests give their verdict."""
    return "\n".join(result.text().splitlines()[-report.MOST_LINES:])


class _Commands:
    def __init__(self, plan: ProjectPlan, cuda_path: Path | None,
                 scratch: Path) -> None:
        self._plan = plan
        self._scratch = scratch
        # Both versions have one path, in case their output shows it.
        self._project = scratch / "project"
        self.device = machine.find_device()
        self.sanitizer = (machine.find_program("compute-sanitizer", cuda_path)
                          if plan.sanitizes and self.device else None)
        self._environment = {"TMPDIR": str(scratch), "PWD": str(self._project)}
        if cuda_path:
            self._environment["PATH"] = os.pathsep.join(
                [f"{cuda_path}/bin", *os.get_exec_path()])

    def _shell(self, command: str, *before: str,
               slowdown: int = 1) -> process.Finished:
        return process.run([*before, "/bin/sh", "-c", command], self._project,
                           self._plan.seconds * slowdown, self._environment)

    def _sanitize(self, sanitizer: str, outcome: Outcome) -> None:
        logs = Path(tempfile.mkdtemp(dir=self._scratch))
        result = self._shell(
            self._plan.test, sanitizer, "--target-processes=all",
            "--show-backtrace=device", "--log-file", f"{logs}/%p",
            slowdown=SANITIZER_SLOWDOWN)
        text = "".join(each.read_text(errors="replace")
                       for each in sorted(logs.iterdir()))
        counts = re.findall(r"ERROR SUMMARY: (\d+) error", text)
        if "Device not supported" in text or not (counts or result.limit):
            raise Trouble("compute-sanitizer checked nothing: "
                          + (text or result.text()).strip()[:500])
        if errors := sum(map(int, counts)):
            outcome.faults.append(f"had {errors} error{'s' * (errors > 1)} "
                                  "under compute-sanitizer")
            outcome.details["compute-sanitizer"] = text
        elif result.failure() and not outcome.faults:
            outcome.faults.append(f"{result.failure()} under compute-sanitizer")

    def try_version(self, tree: Path) -> Outcome:
        if self._project.exists():
            self._project.rename(tempfile.mkdtemp(dir=self._scratch))
        shutil.copytree(tree, self._project, symlinks=True)
        built = self._shell(self._plan.build)
        if built.failure():
            return Outcome([f"did not build: the command {built.failure()}"],
                           {"the end of its output": _end_of(built)})
        if not self.device:
            return Outcome()
        tested = self._shell(self._plan.test)
        outcome = Outcome(stdout=tested.stdout)
        if tested.failure():
            outcome.faults.append(
                f"failed its tests: the command {tested.failure()}")
            outcome.details["the end of its output"] = _end_of(tested)
        if self.sanitizer and not tested.limit:
            self._sanitize(self.sanitizer, outcome)
        return outcome


def _difference(before: Outcome, after: Outcome) -> list[str]:
    sides = [each.stdout.decode(errors="replace").splitlines()[:_MOST_COMPARED]
             for each in (before, after)]
    return changed_lines(sides[0], sides[1], context=0)


def _verdict(plan: ProjectPlan, outcomes: list[Outcome],
             has_run: bool) -> tuple[Status, str]:
    subject = "The fixed project" if plan.diff else "The project"
    fixed = outcomes[-1]
    original = "" if len(outcomes) == 1 else (
        " The original failed too." if outcomes[0].faults and fixed.faults else
        " The original did not." if outcomes[0].faults or fixed.faults else
        " So did the original.")
    if fixed.faults:
        return Status.WRONG, f"{subject} {fixed.faults[0]}.{original}"
    return report.unproven(plan, subject, has_run, "tested") or (
        Status.RIGHT, f"{subject} passed.{original}")


def conduct(folder: Path, cuda_path: Path | None,
            output: Path | None) -> Status:
    plan = ProjectPlan.load(folder)
    names = [ORIGINAL, FIXED] if plan.diff and not plan.fixed_only else [FIXED]
    report.fixes(plan)
    outcomes = []
    with tempfile.TemporaryDirectory(prefix="cuda-tidy-harness-") as scratch:
        commands = _Commands(plan, cuda_path, Path(scratch).resolve())
        report.device(commands.device)
        success = ("built" + ", passed its tests" * bool(commands.device)
                   + ", passed compute-sanitizer" * bool(commands.sanitizer))
        for name in names:
            outcomes.append(commands.try_version(folder / name))
            report.version(name.title() if plan.diff else "Unchanged",
                           outcomes[-1], success)
    report.section("What the tests printed before (-) and after (+)",
                   _difference(outcomes[0], outcomes[-1]))
    if output and commands.device:
        output.write_bytes(outcomes[-1].stdout)
    status, verdict = _verdict(plan, outcomes, bool(commands.device))
    print(f"\n{verdict}")
    return status
