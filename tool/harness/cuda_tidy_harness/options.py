"""The options of cuda-tidy-harness and of a pack's `run`."""

from __future__ import annotations

import argparse
import math
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from .flags import absolute
from .status import Trouble


class Parser(argparse.ArgumentParser):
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
        self.add_argument("--report", metavar="FILE", type=Path,
                          help="save the outcome of --reproduce as JSON")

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


def _require_one_job(asked: argparse.Namespace) -> None:
    def refuse(why: str, *names: str) -> None:
        for name in names:
            if getattr(asked, name.replace("-", "_")):
                raise Trouble(f"--{name} {why}")

    if (asked.build is None) != (asked.test is None):
        raise Trouble("--build and --test go together")
    if asked.reproduce:
        refuse("does not go with --reproduce", "build", "expect", "args",
               "fixed-only", "output")
    else:
        refuse("needs --reproduce", "keep", "report")
    if asked.build is not None:
        refuse("does not go with --build", "expect", "args")
        if len(asked.files) > 1:
            raise Trouble("with --build, name one folder: the project's")
    elif not asked.files and not asked.database:
        raise Trouble("name the program's files, or a build folder with -p")
    if asked.pack:
        refuse("does not go with --pack, which keeps them too", "keep")
        for name in ("output", "report"):
            if getattr(asked, name):
                raise Trouble(f"with --pack, give --{name} to the pack's `run`")


def parse(words: list[str]) -> argparse.Namespace:
    parser = Parser(
        "Fixes a copy of a program, builds the original and the fixed one with "
        "nvcc, runs both on a GPU, and shows what each did.",
        "%(prog)s [options] files [-- nvcc flags]\n"
        "       %(prog)s --reproduce [options] FILE[:LINE]... [-- nvcc flags]\n"
        "       %(prog)s --build=CMD --test=CMD [options] [folder]")
    add = parser.add_argument
    add("files", nargs="*", help="the program's source files, or folders")
    add("-p", metavar="DIR", dest="database",
        help="take flags from this folder's compile_commands.json")
    add("--reproduce", action="store_true",
        help="launch each faulty kernel by itself, before and after its fix")
    add("--keep", metavar="DIR", type=Path,
        help="keep the programs that --reproduce writes")
    add("--build", metavar="CMD", help="the project's own command to build")
    add("--test", metavar="CMD", help="the project's own command to test")
    add("--expect", metavar="FILE", type=Path,
        help="what the program should print")
    add("--args", type=_words, default=[],
        help="the program's arguments, quoted as for a shell")
    add("--sanitize", action="store_true",
        help="also run under compute-sanitizer")
    add("--timeout", metavar="SECONDS", type=_seconds,
        help="stop a program after this long (default: 60, or 3600 for "
        "--build and --test; 0: never)")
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
    _require_one_job(asked)
    if asked.timeout is None:
        asked.timeout = 60 if asked.build is None else 3600
    return asked
