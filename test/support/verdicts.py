"""Holds every finding in a file to the mark at the end of its line.

    // RUN: %verdicts %s [options] [-- compiler flags]

    // FOUND: TEXT      a finding; TEXT is in its check's name, message or notes
    // SAFE: TEXT       one with a safe fix, after which the file holds TEXT
    // UNSAFE: TEXT     the same for an unsafe fix
    // DECLINED: TEXT   one with no fix, and a note that holds TEXT

A line with no mark has no finding. Runs of white space count as one space.
Every `cuda-*` and `thrust-*` check is on, unless the options say otherwise.
"""

import json
import re
import sys
from pathlib import Path

from cuda_tidy import fail, run

MARK = re.compile(r" *// (FOUND|SAFE|UNSAFE|DECLINED): (.*)")


def verdicts_on(finding, source):
    said = [finding["check"], finding["message"],
            *(note["message"] for note in finding["notes"])]
    fix = finding["fix"]
    if not fix:
        return {"FOUND": " ".join(said), "DECLINED": " ".join(said[2:])}
    for edit in reversed(fix["edits"]):
        start, end = edit["offset"], edit["offset"] + edit["length"]
        source = source[:start] + edit["text"] + source[end:]
    return {"FOUND": " ".join(said),
            "SAFE" if fix["safe"] else "UNSAFE": " ".join(source.split())}


scratch, test, *options = sys.argv[1:]
text = Path(test).read_text()
marks = {number: MARK.search(line).groups()
         for number, line in enumerate(text.splitlines(), 1)
         if MARK.search(line)}
source = MARK.sub("", text)
copy = Path(scratch, Path(test).name)
copy.parent.mkdir(parents=True, exist_ok=True)
copy.write_text(source)
report = json.loads(run(
    "--checks=cuda-*,thrust-*", "--output-format=json", copy, *options,
    *([] if "--" in options else ["--"]), expect=[0, 1]).stdout)

wrong = []
for finding in report["findings"]:
    verdicts = verdicts_on(finding, source)
    kind, wanted = marks.pop(finding["line"], ("no finding", ""))
    if kind not in verdicts or wanted not in verdicts[kind]:
        edits = (finding["fix"] or {}).get("edits", [])
        wrong.append(f"{test}:{finding['line']}: wanted {kind} {wanted}\n"
                     f"  got {list(verdicts)[1]} {[e['text'] for e in edits]}"
                     f" {verdicts['FOUND']}")
wrong += [f"{test}:{line}: no finding" for line in marks]
if wrong:
    fail("\n".join(wrong))
