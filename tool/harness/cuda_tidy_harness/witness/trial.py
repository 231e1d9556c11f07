"""Builds and runs the program of each finding, and reports how each ended."""

from __future__ import annotations

import json
import os
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .. import machine, process, report
from ..flags import values
from ..plan import FINDINGS, FIXED, ORIGINAL, WitnessPlan
from ..status import Status
from .case import PROGRAM, Case, Ending, Result
from .judge import Judge
from .replay import Replay
from .runs import Runner

REPORT_VERSION = 1
# Programs on one GPU share its memory and its time.
_MOST_AT_ONCE = 8


class _Bench:
    def __init__(self, folder: Path, plan: WitnessPlan, cuda_path: Path | None,
                 scratch: Path) -> None:
        self._folder = folder / FINDINGS
        self._seconds = plan.seconds
        self._cuda_path = cuda_path
        self._scratch = scratch
        self.device = machine.find_device()

    def _build(self, case: Case, version: str, *flags: str) -> Path | str:
        """Returns the program, or what nvcc said."""
        program = Path(tempfile.mkdtemp(dir=self._scratch), "program")
        target = ([f"-arch={self.device.architecture}"] if self.device
                  and not values(case.flags, "-arch", "-gencode") else [])
        built = process.run(
            [machine.find_program("nvcc", self._cuda_path), PROGRAM,
             *case.flags, *flags, *target, "-o", program],
            self._folder / case.folder / version,
            environment={"TMPDIR": str(program.parent)})
        if "requires separate compilation" in built.text() and (
                "-rdc=true" not in flags):
            return self._build(case, version, *flags, "-rdc=true")
        return built.text() if built.status else program

    def try_case(self, case: Case) -> Result:
        if case.obstacle:
            return Result(Ending.NOT_TRIED, case.obstacle)
        result = self._try_built_with(case)
        if result.ending is not Ending.NOT_REPRODUCED or "-G" in case.flags:
            return result
        # The optimiser may have dropped the access, or moved it.
        plain = self._try_built_with(case, "-G")
        plain.reason += ", when built with -G"
        return plain if plain.ending is Ending.CONFIRMED else result

    def _try_built_with(self, case: Case, *flags: str) -> Result:
        original = self._build(case, ORIGINAL, *flags)
        if isinstance(original, str):
            return Result(Ending.NOT_TRIED, "nvcc did not build its program",
                          detail=original)
        fixed = self._build(case, FIXED, *flags) if case.has_fix else None
        if self.device:
            runner = Runner(
                Replay.read(case.replay),
                machine.find_program("compute-sanitizer", self._cuda_path),
                self._seconds)
            result = Judge(runner, original,
                           fixed if isinstance(fixed, Path) else None).verdict()
        else:
            result = Result(Ending.NOT_TRIED,
                            "its program was built, but there is no GPU here")
        result.is_built = True
        if isinstance(fixed, str):
            result.is_cured, result.detail = False, fixed
            result.after_fix = "nvcc did not build it"
        return result


def _sizes(case: Case) -> str:
    """What the launch rests on, beyond the facts in the code."""
    replay = Replay.read(case.replay)
    buffer = replay.argument_at_fault()
    return (f"'{replay.buffer}' was given the {buffer.after} bytes that a "
            "guard or the grid implies"
            if buffer and buffer.source == "implied" else "")


def _print(case: Case, result: Result) -> None:
    print(case.heading())
    print(f"  {result.ending.value.capitalize()}: {result.reason}")
    if case.replay and (remark := _sizes(case)):
        print(f"  {remark}")
    if result.is_cured is not None:
        print("  After the fix: " + (result.after_fix or "clean"))
    report.section("Output", result.detail.splitlines(), "  ")
    print(flush=True)


def _entry(case: Case, result: Result) -> dict[str, object]:
    return {
        "path": case.path, "line": case.line, "column": case.column,
        "check": case.check, "message": case.message,
        "outcome": result.ending.value.replace(" ", "-"),
        "reason": result.reason, "output": result.detail,
        "program": f"{FINDINGS}/{case.folder}" if case.folder else None,
        "built": result.is_built,
        "fix": None if result.is_cured is None else {
            "clean": result.is_cured, "reason": result.after_fix}}


def list_cases(plan: WitnessPlan) -> None:
    for case in (Case(**each) for each in plan.cases):
        print(case.heading())
        print(f"  No program: {case.obstacle}" if case.obstacle else
              f"  Program: {FINDINGS}/{case.folder}/{ORIGINAL}/{PROGRAM}")
    report.section("Not understood by cuda-tidy", plan.not_understood)


def _summary(results: list[Result]) -> str:
    if not results:
        return "There is no finding to reproduce."
    endings = Counter(each.ending for each in results)
    cures = Counter(each.is_cured for each in results)
    fixes = cures[True] + cures[False]
    return ", ".join(f"{endings[each]} {each.value}" for each in Ending) + (
        f". Clean after the fix: {cures[True]} of {fixes}." if fixes else ".")


def conduct(folder: Path, cuda_path: Path | None,
            json_file: Path | None) -> Status:
    plan = WitnessPlan.load(folder)
    cases = [Case(**each) for each in plan.cases]
    results = []
    with tempfile.TemporaryDirectory(prefix="cuda-tidy-harness-") as scratch:
        bench = _Bench(folder, plan, cuda_path, Path(scratch))
        device = bench.device
        print(f"Device: {device.name if device else 'none'}\n", flush=True)
        cores = len(os.sched_getaffinity(0))
        with ThreadPoolExecutor(min(cores, _MOST_AT_ONCE)) as pool:
            for case, result in zip(cases, pool.map(bench.try_case, cases)):
                _print(case, result)
                results.append(result)
    report.section("Not understood by cuda-tidy", plan.not_understood)
    print(_summary(results))
    if json_file:
        json_file.write_text(json.dumps({
            "version": REPORT_VERSION, "device": device and device.name,
            "findings": list(map(_entry, cases, results))}, indent=2) + "\n")
    if any(each.is_cured is False for each in results):
        return Status.WRONG
    if plan.not_understood or any(case.folder and not result.is_built
                                  for case, result in zip(cases, results)):
        return Status.TROUBLE
    is_waiting = not device and any(each.is_built for each in results)
    return Status.NO_GPU if is_waiting else Status.RIGHT
