"""The command lines of cuda-tidy-harness and of a pack's `run`."""

from __future__ import annotations

import argparse
import math
import shlex
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NoReturn

from . import pack, process, program, report, trial
from .flags import absolute
from .plan import EXPECTED, Plan
from .prepare import Copies
from .status import Status, Trouble
from .tidy import Tidy


class _Parser(argparse.ArgumentParser):
    """Has the options that belong to the machine that runs the program."""

    def __init__(self, description: str, usage: str | None = None) -> None:
        super().__init__(
            usage=usage, description=description, allow_abbrev=False,
            epilog="Exit status: 0 the fixed program ran right, 1 it did not "
            "build or run right, 2 trouble, 77 built but no GPU to run on.")
        self.add_argument("--cuda-path", metavar="DIR", type=absolute,
                          help="the CUDA toolkit to use")
        self.add_argument("--output", metavar="FILE", type=Path,
                          help="save what the fixed program prints")

    def error(self, message: str) -> NoReturn:
        raise Trouble(message)


def _seconds(text: str) -> float:
    try:
        if 0 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"'{text}' is not a number of seconds")


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error).lower()) from error


def _joined(words: list[str]) -> Iterator[str]:
    """argparse would take the value in `--args -n` for an option."""
    rest = iter(words)
    for word in rest:
        yield (f"{word}={next(rest, '')}" if word in ("--args", "--tidy-arg")
               else word)


def _parse(words: list[str]) -> argparse.Namespace:
    parser = _Parser(
        "Fixes a copy of a program, builds the original and the fixed one with "
        "nvcc, runs both on a GPU, and shows what each did.",
        "%(prog)s [options] files [-- nvcc flags]")
    add = parser.add_argument
    add("files", nargs="*", help="the program's source files, or folders")
    add("-p", metavar="DIR", dest="database",
        help="take flags from this folder's compile_commands.json")
    add("--expect", metavar="FILE", type=Path,
        help="what the program should print")
    add("--args", type=_words, default=[],
        help="the program's arguments, quoted as for a shell")
    add("--sanitize", action="store_true",
        help="also run under compute-sanitizer")
    add("--timeout", metavar="SECONDS", type=_seconds, default=60,
        help="stop a program after this long (default: 60; 0: never)")
    add("--fixed-only", action="store_true",
        help="neither build nor run the original")
    add("--pack", metavar="DIR", type=Path,
        help="only fix, and write a folder whose `run` does the rest")
    add("--checks", metavar="GLOBS", action="append", default=[],
        help="as for cuda-tidy")
    add("--tidy-arg", metavar="OPTION", action="append", default=[],
        help="give cuda-tidy another option")
    end = words.index("--") if "--" in words else len(words)
    asked = parser.parse_intermixed_args(list(_joined(words[:end])))
    asked.flags = words[end + 1:]
    if not asked.files and not asked.database:
        parser.error("name the program's files, or a build folder with -p")
    if asked.pack and asked.output:
        parser.error("with --pack, give --output to the pack's `run`")
    return asked


def _prepare(asked: argparse.Namespace, cuda_tidy: Path, folder: Path) -> Plan:
    if asked.expect:
        (folder / EXPECTED).write_bytes(asked.expect.read_bytes())
    tidy = Tidy(cuda_tidy, [
        *(f"--checks={each}" for each in asked.checks), *asked.tidy_arg,
        *([f"--cuda-path={asked.cuda_path}"] if asked.cuda_path else [])])
    found = program.find(tidy, asked.database, asked.files, asked.flags)
    copies = Copies(found, folder)
    findings, errors = copies.fix(tidy)
    plan = Plan(copies.units, copies.link_flags, asked.args, asked.timeout,
                asked.sanitize, asked.fixed_only, "".join(copies.diff()),
                findings, errors)
    plan.save(folder)
    return plan


def _start(cuda_tidy: Path) -> Status:
    asked = _parse(sys.argv[1:])
    if asked.pack:
        pack.require_room(asked.pack)
    with tempfile.TemporaryDirectory(prefix="cuda-tidy-harness-") as scratch:
        folder = Path(scratch).resolve()
        plan = _prepare(asked, cuda_tidy, folder)
        if not asked.pack:
            return trial.conduct(folder, asked.cuda_path, asked.output)
        pack.write(folder, asked.pack)
    report.fixes(plan)
    print(f"Packed, but not built or run. On a GPU machine, run "
          f"{asked.pack / 'run'}")
    return Status.TROUBLE if plan.not_understood else Status.RIGHT


def _guarded(job: Callable[[], Status]) -> Status:
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(each) != signal.SIG_IGN:
            signal.signal(each, lambda *_: process.interrupted.set())
    try:
        return job()
    except Trouble as error:
        why = str(error)
    except OSError as error:
        why = (f"'{error.filename}': {error.strerror}" if error.filename
               else str(error))
    print(f"cuda-tidy-harness: error: {why}", file=sys.stderr)
    return Status.TROUBLE


def main(cuda_tidy: Path) -> Status:
    return _guarded(lambda: _start(cuda_tidy))


def resume(folder: Path) -> Status:
    def finish() -> Status:
        asked = _Parser("Builds and runs the packed program.").parse_args()
        return trial.conduct(folder, asked.cuda_path, asked.output)

    return _guarded(finish)
