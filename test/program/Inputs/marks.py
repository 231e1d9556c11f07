"""Holds the findings in this folder to the marks in its files.

    marks.py [options] PATH...

A line that ends in `// FOUND: TEXT; TEXT` has one finding, and each TEXT is in
its check's name, its message, or a note, which is spelled `FILE: MESSAGE`.
"""

import re
import sys
from pathlib import Path

from cuda_tidy import fail, report

marks = {}
for path in Path().rglob("*"):
    if path.suffix in (".cu", ".cpp", ".h"):
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if mark := re.search("// FOUND: (.*)", line):
                marks[str(path), number] = mark[1].split("; ")

wrong = []
for found in report(*sys.argv[1:], expect=[int(bool(marks))])["findings"]:
    said = " ".join([found["check"], found["message"], *(
        f"{note['path']}: {note['message']}" for note in found["notes"])])
    wanted = marks.pop((found["path"], found["line"]), ["no finding"])
    if not all(text in said for text in wanted):
        wrong.append(f"{found['path']}:{found['line']}: wanted {wanted}\n"
                     f"  got {said}")
wrong += [f"{path}:{line}: no finding" for path, line in marks]
if wrong:
    fail("\n".join(wrong))
