"""Plants mistakes in a folder, has the tool fix them, and judges the result."""

import difflib
import json
import random
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from .code import Code
from .meaning import Mistake, is_restored, without_new_includes
from .mistakes import KINDS
from .programs import MARK

SUFFIXES = {".cu", ".cuh", ".h", ".hpp", ".hxx", ".inl", ".c", ".cc", ".cpp",
            ".cxx"}
OUTCOMES = ["restored", "unchanged", "violated"]

Texts = dict[Path, str]


@dataclass
class Program:
    """A file, or a marked part of one, and the mistakes not yet tried in it."""
    file: Path
    part: int
    code: Code
    untried: dict[str, list[Mistake]]


@dataclass(frozen=True)
class Planting:
    program: Program
    kind: str
    mistake: Mistake

    def text(self) -> str:
        return self.program.code.replaced(self.mistake.span, self.mistake.text)


def print_diff(before: str, after: str, old: str, new: str) -> None:
    lines = difflib.unified_diff(before.splitlines(), after.splitlines(),
                                 old, new, lineterm="")
    print("\n".join(lines).encode("ascii", "replace").decode(), flush=True)


def paired(before: str, after: str) -> list[tuple[str, str]]:
    """Each program of a file with its new text. Past a lost mark, every
    pair differs."""
    return list(zip_longest(before.split(MARK), after.split(MARK),
                            fillvalue=""))


def only_gained_includes(before: str, after: str) -> bool:
    old, new = Code(before), Code(after)
    return (without_new_includes(old, new) == old.words
            and old.comment_words == new.comment_words)


class Trial:
    def __init__(self, command: list[str], root: Path,
                 chance: random.Random) -> None:
        self.command = command
        self.root = root
        self.chance = chance
        self.originals = self.read()
        self.programs: list[Program] = []
        # The programs that --fix changes even with no mistake planted.
        self.restless: set[tuple[Path, int]] = set()
        self.counts: dict[str, Counter[str]] = {
            each: Counter() for each in KINDS}
        self.unread = 0
        self.stray_changes = 0

    def read(self) -> Texts:
        return {file.relative_to(self.root): file.read_bytes().decode("latin-1")
                for file in sorted(self.root.rglob("*"))
                if file.suffix in SUFFIXES and file.is_file()}

    def write(self, texts: Texts) -> None:
        for file, text in texts.items():
            (self.root / file).write_bytes(text.encode("latin-1"))

    def fix(self, planted: Texts) -> tuple[Texts, set[Path]]:
        """Every text after --fix, and the files that parsed with no error.
        Leaves the originals in place."""
        self.write(planted)
        run = subprocess.run(self.command, cwd=self.root, capture_output=True,
                             text=True, errors="replace")
        if not run.stdout.startswith("{"):
            print(f"fix-oracle: the tool gave status {run.returncode} and no "
                  f"report\n{run.stderr}", file=sys.stderr)
            sys.exit(2)
        fixed = self.read()
        self.write({file: text for file, text in self.originals.items()
                    if fixed[file] != text})
        return fixed, {Path(each["path"])
                       for each in json.loads(run.stdout)["files"]
                       if each["status"] == "analysed"}

    def run_unplanted(self, kinds: list[str]) -> set[Path]:
        """Finds the programs to plant in, and gives the files that parsed."""
        fixed, parsed = self.fix({})
        for file, text in self.originals.items():
            for part, (old, new) in enumerate(paired(text, fixed[file])):
                if old != new:
                    self.restless.add((file, part))
                    print(f"a change with no mistake planted, in {file}")
                    print_diff(old, new, "original", "fixed")
                elif file in parsed:
                    code = Code(old)
                    untried = {each: list(KINDS[each](code)) for each in kinds}
                    self.programs.append(Program(file, part, code, untried))
        return parsed

    def choose(self, limit: int | None) -> list[Planting]:
        """At most one mistake for each program, of the kind tried least."""
        tried = Counter({kind: counts.total()
                         for kind, counts in self.counts.items()})
        free = self.chance.sample(self.programs, len(self.programs))
        kinds = self.chance.sample(list(KINDS), len(KINDS))
        chosen: list[Planting] = []
        while kinds and len(chosen) != limit:
            kind = min(kinds, key=tried.__getitem__)
            program = next((p for p in free if p.untried.get(kind)), None)
            if not program:
                kinds.remove(kind)
                continue
            free.remove(program)
            tried[kind] += 1
            left = program.untried[kind]
            chosen.append(Planting(
                program, kind, left.pop(self.chance.randrange(len(left)))))
        return chosen

    def judge(self, planting: Planting, fixed: str) -> None:
        program, planted = planting.program, planting.text()
        if fixed == planted:
            outcome = "unchanged"
        elif is_restored(program.code, planting.mistake, fixed):
            outcome = "restored"
        else:
            outcome = "violated"
            print(f"violation: {planting.kind} in {program.file}")
            print_diff(program.code.text, planted, "original", "planted")
            print_diff(planted, fixed, "planted", "fixed")
        self.counts[planting.kind][outcome] += 1

    def report_stray(self, file: Path, before: str, after: str) -> None:
        self.stray_changes += 1
        print(f"violation: a change away from any mistake, in {file}")
        print_diff(before, after, "original", "fixed")

    def run_round(self, limit: int | None) -> None:
        chosen = {(each.program.file, each.program.part): each
                  for each in self.choose(limit)}
        if not chosen:
            return
        parts = {file: self.originals[file].split(MARK) for file, _ in chosen}
        for (file, part), planting in chosen.items():
            parts[file][part] = planting.text()
        planted = {file: MARK.join(texts) for file, texts in parts.items()}
        fixed, parsed = self.fix(planted)
        for file, original in self.originals.items():
            before = planted.get(file, original)
            for part, (old, new) in enumerate(paired(before, fixed[file])):
                if (file, part) in self.restless:
                    continue
                if (file, part) not in chosen:
                    if old != new and not (
                            file in parts and only_gained_includes(old, new)):
                        self.report_stray(file, old, new)
                elif file in parsed or old != new:
                    self.judge(chosen[file, part], new)
                else:
                    self.unread += 1

    def total(self) -> Counter[str]:
        return sum(self.counts.values(), Counter())

    def print_counts(self) -> None:
        print(f"{'kind':22}   planted", *(f"{each:>9}" for each in OUTCOMES))
        for kind, counts in [*self.counts.items(), ("total", self.total())]:
            if counts:
                print(f"{kind:22} {counts.total():9}",
                      *(f"{counts[each]:9}" for each in OUTCOMES))
        print(f"changed with no mistake planted: {len(self.restless)}")
        print(f"changes away from any mistake: {self.stray_changes}")
        print(f"mistakes left out, as they did not compile: {self.unread}")
