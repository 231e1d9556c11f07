"""Writes a folder for each finding, with its program before and after a fix."""

from __future__ import annotations

import argparse
import json
import math
import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .. import program
from ..mirror import Mirror
from ..plan import FINDINGS, FIXED, ORIGINAL, WitnessPlan
from ..prepare import Copies
from ..status import Trouble
from ..tidy import Tidy
from . import source
from .case import PROGRAM, SUPPORT, Case
from .replay import Replay
from .source import Edit

Finding = dict[str, Any]

# The linker drops what the kernel does not need, and with it the calls of other
# files and libraries.
_BUILD_FLAGS = ["--expt-relaxed-constexpr", "-w",
                "-Xcompiler=-ffunction-sections,-fdata-sections",
                "-Xlinker=--gc-sections"]
_REGISTERS_PER_BLOCK = 1 << 16
_MOST_REGISTERS = 255


def _place(named: str) -> tuple[str, int | None]:
    path, _, line = named.rpartition(":")
    is_line = path and line.isdecimal() and not os.path.exists(named)
    return (path, int(line)) if is_line else (named, None)


def _selected(findings: list[Finding], named: Sequence[str]) -> list[Finding]:
    lines: dict[Path, list[int | None]] = {}
    for path, line in map(_place, named):
        lines.setdefault(Path(path).resolve(), []).append(line)
        if line and not any(
                (Path(each["path"]).resolve(), each["line"])
                == (Path(path).resolve(), line) for each in findings):
            raise Trouble(f"there is no finding at {path}:{line}")
    # Naming a whole file or folder also takes those in its headers.
    others = [None] if any(None in each for each in lines.values()) else []
    return [each for each in findings if not named or {None, each["line"]} & {
        *lines.get(Path(each["path"]).resolve(), others)}]


def _overlap(left: Edit, right: Edit) -> bool:
    return left != right and (left.offset < right.offset + right.length
                              and right.offset < left.offset + left.length)


def _fixes(findings: Sequence[Finding]) -> dict[Path, list[Edit]]:
    """By file. A fix that clashes with an earlier one is left out."""
    taken: dict[Path, list[Edit]] = {}
    for found in findings:
        edits = [(Path(each["path"]).resolve(),
                  Edit(each["offset"], each["length"], each["text"].encode()))
                 for each in (found["fix"] or {}).get("edits", [])]
        if not any(_overlap(edit, other) for path, edit in edits
                   for other in taken.get(path, [])):
            for path, edit in edits:
                taken.setdefault(path, []).append(edit)
    return taken


def _write_version(tree: Path, mirror: Mirror, replays: Sequence[Replay],
                   fixes: dict[Path, list[Edit]]) -> None:
    """The first replay is the one to show. Others must not end the kernel."""
    mirror.write(tree)
    for file in mirror.files:
        edits = fixes.get(file.resolve(), [])
        for each in replays:
            if file.resolve() != Path(each.accesses[0].path):
                continue
            watch = source.watch(each, file.read_bytes(), each is replays[0])
            if not any(_overlap(one, other) or one.offset == other.offset
                       and other.text.startswith(b"cuda_tidy::")
                       for one in watch for other in edits):
                edits = edits + watch
        if edits:
            (tree / mirror.inside(file)).write_bytes(
                source.applied(file.read_bytes(), edits))
    shutil.copyfile(Path(__file__).with_name(SUPPORT), tree / SUPPORT)


def _obstacle(replay: Replay) -> str:
    if re.search(r"\((lambda|unnamed|anonymous)", replay.kernel):
        return "a template argument of the kernel has no name"
    if replay.compares_results() and not replay.argument_at_fault():
        return (f"no sanitizer sees this, and '{replay.buffer}' is not an "
                "argument whose contents could be compared")
    return ""


class _Writer:
    def __init__(self, asked: argparse.Namespace, tidy: Tidy, folder: Path,
                 findings: list[Finding]) -> None:
        self._asked = asked
        self._tidy = tidy
        self._folder = folder / FINDINGS
        self._findings = findings
        self._mirrors: dict[str, Mirror] = {}

    def _mirror_of(self, unit: str) -> Mirror:
        if unit not in self._mirrors:
            self._mirrors[unit] = Mirror(program.find(
                self._tidy, self._asked.database, [unit], self._asked.flags,
                guesses=True))
        return self._mirrors[unit]

    def _new_folder(self, case: Case) -> str:
        name = f"{Path(case.path).name}-{case.line}"
        while (self._folder / name).exists():
            name += "+"
        return name

    def _write(self, case: Case, found: Finding, replay: Replay) -> None:
        mirror = self._mirror_of(replay.unit)
        (unit, flags), = mirror.units.items()
        case.folder = self._new_folder(case)
        case.flags = [
            *([] if "-G" in flags else ["-lineinfo"]), *flags, *_BUILD_FLAGS,
            *(each for each in mirror.link_flags if each not in flags)]
        # A watch or -G must not leave a large block short of registers.
        registers = _REGISTERS_PER_BLOCK // math.prod(replay.block) // 8 * 8
        if registers < _MOST_REGISTERS and "maxrregcount" not in str(flags):
            case.flags.append(f"-maxrregcount={registers}")
        case.has_fix = bool(found["fix"])
        case.replay = found["replay"]
        # One mistake may give a kernel several findings.
        siblings = [each for each in self._findings
                    if each is not found and "replay" in each
                    and each["replay"]["kernel"] == replay.kernel
                    and each["replay"]["unit"] == replay.unit]
        replays = [replay, *(Replay.read(each["replay"]) for each in siblings)]
        versions = {ORIGINAL: (_fixes([]), replay.grid)}
        if case.has_fix:
            versions[FIXED] = (_fixes([found, *siblings]),
                               replay.covering_grid or replay.grid)
        for name, (fixes, grid) in versions.items():
            tree = self._folder / case.folder / name
            _write_version(tree, mirror,
                           replays if name == ORIGINAL else [replay], fixes)
            # One barrier may bring out the lack of the next, as with --fix.
            if name == FIXED and replay.symptom == "race":
                Copies(mirror.root, tree.parent).fix(
                    Tidy(self._tidy.program, [
                        *self._tidy.options, f"--checks=-*,{case.check}"]),
                    mirror.units, [])
            (tree / PROGRAM).write_bytes(
                os.fsencode(source.program(case, replay, unit, grid)))

    def case_for(self, found: Finding) -> Case:
        case = Case(*(found[each] for each in (
            "path", "line", "column", "check", "message")))
        if "replay" not in found:
            case.obstacle = (
                "no run is known that would show this" if "witness" in found
                else "it has no witness, as only some faults in kernels have")
            return case
        replay = Replay.read(found["replay"])
        case.obstacle = _obstacle(replay)
        if not case.obstacle:
            self._write(case, found, replay)
        return case


def prepare(asked: argparse.Namespace, tidy: Tidy, folder: Path) -> WitnessPlan:
    paths = dict.fromkeys(_place(each)[0] for each in asked.files)
    report = json.loads(tidy.run(
        [*(["-p", asked.database] if asked.database else []), *paths,
         "--output-format=json", "--replays", "--quiet",
         *(f"--extra-arg={each}" for each in asked.flags)]))
    findings = _selected(report["findings"], asked.files)
    writer = _Writer(asked, tidy, folder, report["findings"])
    return WitnessPlan(
        [asdict(writer.case_for(each)) for each in findings], asked.timeout,
        [f"{error['path']}:{error['line']}: {error['message']}"
         for file in report["files"] if file["status"] != "analysed"
         for error in file["errors"]])
