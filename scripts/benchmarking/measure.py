"""Runs the two linters, and records their time, memory and findings."""

import os
import re
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"
CHEAP_CHECK = "misc-unused-alias-decls"
FINDING = re.compile(
    r"([^/\n]+:\d+:\d+): (?:warning|error): .* "
    r"\[((?:cuda|cudapolicy|thrust)-[\w-]+)")


@dataclass(frozen=True)
class Measurement:
    seconds: float
    # The peak resident size of the largest single process.
    megabytes: float
    # None for a run with none of cuda-tidy's checks.
    findings: frozenset[tuple[str, str]] | None


def measure(*command: str | Path) -> Measurement:
    """Stops the benchmark if the linter did not finish its work."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True,
                          stderr=subprocess.STDOUT, errors="replace") as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - start
    if child.returncode not in (0, 1) or "[clang-diagnostic-error]" in output:
        sys.exit(f"{shlex.join(map(str, command))}\n{output}\n"
                 "benchmark: this run had errors, so its time means nothing")
    return Measurement(seconds, usage.ru_maxrss / 1024,
                       frozenset(FINDING.findall(output)))


def median(runs: list[Measurement]) -> Measurement:
    return sorted(runs, key=lambda each: each.seconds)[len(runs) // 2]


@dataclass(frozen=True)
class Linters:
    # With none, cuda-tidy has its default checks and clang-tidy a cheap one.
    checks: str | None
    jobs: int

    def cuda_tidy(self, database: Path, *arguments: str | Path) -> Measurement:
        checks = [f"--checks={self.checks}"] if self.checks else []
        return measure(BUILD / "bin/cuda-tidy", "-p", database, "--quiet",
                       f"-j{self.jobs}", *checks, *arguments)

    def clang_tidy(self, database: Path, files: list[Path]) -> Measurement:
        """One process a file, as run-clang-tidy does."""
        checks = ([f"--load={BUILD}/lib/libCudaTidyPlugin.so",
                   f"--checks={self.checks}"] if self.checks
                  else [f"--checks=-*,{CHEAP_CHECK}"])

        def check(file: Path) -> Measurement:
            return measure(
                "clang-tidy-22", "-p", database, "--quiet", *checks, file)

        start = time.perf_counter()
        with ThreadPoolExecutor(self.jobs) as pool:
            runs = list(pool.map(check, files))
        findings = frozenset(
            found for each in runs for found in each.findings or ())
        return Measurement(
            time.perf_counter() - start, max(each.megabytes for each in runs),
            findings if self.checks else None)
