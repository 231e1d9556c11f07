"""Runs cuda-tidy for the tests that are written in Python."""

import difflib
import json
import shlex
import subprocess
import sys
from pathlib import Path


def fail(message, before=b"", after=b""):
    """Ends the test, showing how two texts differ."""
    sides = [text.decode(errors="replace").splitlines(keepends=True)
             for text in (before, after)]
    sys.exit(f"{message}\n{''.join(difflib.unified_diff(*sides))}")


def run(*arguments, expect, **options):
    """Runs the tool, and requires one of the statuses in `expect`."""
    command = ["cuda-tidy", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, **options)
    if result.returncode not in expect:
        output = (result.stdout + result.stderr).decode(errors="replace")
        fail(f"{shlex.join(command)}\n{output}\n"
             f"expected status {expect}, got {result.returncode}")
    return result


def report(*arguments, expect, **options):
    """The tool's JSON report."""
    result = run("--output-format=json", *arguments, expect=expect, **options)
    return json.loads(result.stdout)


def toolkit_headers():
    """The include folder of the toolkit that the tool uses."""
    shown = run("--version", expect=[0]).stdout.decode()
    root = Path(shown.splitlines()[1].split(" in ", 1)[1])
    folders = (root / "include", *root.glob("targets/*/include"))
    return next(each for each in folders if (each / "cuda_runtime.h").exists())


def require_equal(expected, actual, message):
    if expected != actual:
        fail(message, *(json.dumps(each, indent=1).encode()
                        for each in (expected, actual)))
