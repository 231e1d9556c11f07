"""Turns a prepared folder into one that runs by itself on another machine."""

import shutil
from pathlib import Path

from .plan import EXPECTED, FINDINGS, FIXED, ORIGINAL, PLANS
from .status import Trouble

_PACKAGE = Path(__file__).parent
_LAUNCHER = "run"
_CONTENTS = {*PLANS, EXPECTED, FINDINGS, ORIGINAL, FIXED, _LAUNCHER,
             _PACKAGE.name}


def require_room(target: Path) -> None:
    """Only an empty folder, or a pack and nothing else, may be replaced."""
    names = {each.name for each in target.iterdir()} if target.exists() else ()
    if names and (PLANS.isdisjoint(names) or not _CONTENTS.issuperset(names)):
        raise Trouble(f"'{target}' holds other files; pack into a new folder")


def write(prepared: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for each in target.iterdir():
        if each.is_dir() and not each.is_symlink():
            shutil.rmtree(each)
        else:
            each.unlink()
    for each in prepared.iterdir():
        shutil.move(each, target)
    shutil.copytree(_PACKAGE, target / _PACKAGE.name,
                    ignore=shutil.ignore_patterns("__pycache__", _LAUNCHER))
    shutil.copy(_PACKAGE / _LAUNCHER, target)
