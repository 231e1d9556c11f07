"""The entry points of cuda-tidy-harness and of a pack's `run`."""

from __future__ import annotations

import argparse
import signal
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from . import options, pack, process, program, report, trial
from .mirror import Mirror
from .plan import EXPECTED, Fixes, Plan, ProjectPlan, WitnessPlan
from .prepare import Copies
from .project import prepare as project_prepare, trial as project_trial
from .status import Status, Trouble
from .tidy import Tidy
from .witness import prepare as witness_prepare, trial as witness_trial


def _prepare_program(asked: argparse.Namespace, tidy: Tidy,
                     folder: Path) -> Plan:
    if asked.expect:
        (folder / EXPECTED).write_bytes(asked.expect.read_bytes())
    mirror = Mirror(
        program.find(tidy, asked.database, asked.files, asked.flags))
    copies = Copies(mirror.root, folder)
    mirror.write(copies.original)
    mirror.write(copies.fixed)
    fixes = copies.fix(tidy, mirror.units, map(mirror.inside, mirror.files))
    return Plan(**vars(fixes), units=mirror.units, link_flags=mirror.link_flags,
                arguments=asked.args, seconds=asked.timeout,
                sanitizes=asked.sanitize, fixed_only=asked.fixed_only)


def _prepare(asked: argparse.Namespace, cuda_tidy: Path,
             folder: Path) -> Plan | ProjectPlan | WitnessPlan:
    tidy = Tidy(cuda_tidy, [
        *(f"--checks={each}" for each in asked.checks), *asked.tidy_arg,
        *([f"--cuda-path={asked.cuda_path}"] if asked.cuda_path else [])])
    if asked.reproduce:
        return witness_prepare.prepare(asked, tidy, folder)
    if asked.build is not None:
        return project_prepare.prepare(asked, tidy, folder)
    return _prepare_program(asked, tidy, folder)


def _conduct(folder: Path, asked: argparse.Namespace) -> Status:
    if (folder / WitnessPlan.FILE).exists():
        return witness_trial.conduct(folder, asked.cuda_path, asked.report)
    conduct = (project_trial.conduct if (folder / ProjectPlan.FILE).exists()
               else trial.conduct)
    return conduct(folder, asked.cuda_path, asked.output)


def _start(cuda_tidy: Path) -> Status:
    asked = options.parse(sys.argv[1:])
    kept = asked.pack or asked.keep
    if kept:
        pack.require_room(kept)
    with tempfile.TemporaryDirectory(prefix="cuda-tidy-harness-") as scratch:
        folder = Path(scratch).resolve()
        plan = _prepare(asked, cuda_tidy, folder)
        plan.save(folder)
        if kept:
            pack.write(folder, kept)
        if not asked.pack:
            return _conduct(kept.resolve() if kept else folder, asked)
    if isinstance(plan, Fixes):
        report.fixes(plan)
    else:
        witness_trial.list_cases(plan)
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
    parser = options.Parser("Builds and runs what is packed here.")
    return _guarded(lambda: _conduct(folder, parser.parse_args()))
