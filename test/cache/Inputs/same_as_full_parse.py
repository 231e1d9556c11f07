"""Checks the rule tests as one project, with and without the short cuts.

Usage: same_as_full_parse.py FOLDER STRIDE
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

from cuda_tidy import require_equal, run
from database import entry

SOURCE_SUFFIXES = (".cu", ".cpp")


def inputs_of(test):
    """Yields each source file of a test, with its RUN line's flags."""
    text = test.read_text(errors="replace")
    parts = Path(f"{test}.parts")
    sources = [test]
    if re.search(r"^(//|#)--- ", text, re.M):
        subprocess.run(["split-file", test, parts], check=True)
        sources = sorted(parts.rglob("*"))
    given = re.search(r"RUN:.*%check-rule.* -- (.*)", text)
    flags = given[1] if given else ""
    flags = flags.replace("%S", str(test.parent)).replace("%t", str(parts))
    for source in sources:
        if source.suffix in SOURCE_SUFFIXES:
            yield entry(f"nvcc {flags}", str(source))


def check(*options):
    result = run("-p", ".", "--checks=*", "--output-format=json", "--stats",
                 *options, expect=[1, 2])
    return json.loads(result.stdout)["findings"], result.stderr.decode()


shutil.copytree(sys.argv[1], "checks")
tests = [each for each in sorted(Path("checks").rglob("*"))
         if each.suffix in (*SOURCE_SUFFIXES, ".test")
         and "Inputs" not in each.parts][::int(sys.argv[2])]
Path("compile_commands.json").write_text(
    json.dumps([each for test in tests for each in inputs_of(test)]))

expected, stats = check("--full-parse", "--no-cache")
assert expected and "shared header" not in stats, stats
for route in ("parsed with a shared header", "cached"):
    findings, stats = check("--cache-dir=cache")
    assert f": {route}" in stats, stats
    require_equal(expected, findings, f"findings differ when {route}")
