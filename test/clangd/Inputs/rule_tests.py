"""Makes a project of the rule tests that are one file, with every check on."""

import json
import re
import shutil
from pathlib import Path

from database import entry


def make_project(tests, stride=1):
    shutil.copytree(tests, "checks")
    entries = []
    for test in sorted(Path("checks").resolve().glob("*/*.c[up]*")):
        text = test.read_text()
        if not re.search(r"^(//|#)--- ", text, re.M):
            given = re.search(r"RUN:.*%check-rule.* -- (.*)", text)
            flags = given[1].replace("%S", str(test.parent)) if given else ""
            entries.append(entry(f"nvcc {flags}", str(test)))
    # A file that is there but not checked would hold back fixes across files.
    for index, each in enumerate(entries):
        if index % stride:
            Path(each["file"]).unlink()
    entries = entries[::stride]
    Path("compile_commands.json").write_text(json.dumps(entries))
    Path(".clang-tidy").write_text("Checks: -*,cuda*,thrust*")
    return [Path(each["file"]) for each in entries]
