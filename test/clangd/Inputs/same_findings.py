"""Compares the editor with the command line over the rule tests.

Usage: same_findings.py FOLDER STRIDE
"""

import sys

from benchmarking.lsp import Editor
from cuda_tidy import report, require_equal
from edit import quick_fixes
from rule_tests import make_project


def summary(check, line, message, notes, has_fix):
    # clangd capitalizes each message.
    return [line, check, message.lower(),
            [note.lower() for note in notes], has_fix]


def in_editor(editor, file):
    for each in editor.open(file, file.read_text()):
        if each["source"] == "clangd":
            continue
        yield summary(
            each["code"], each["range"]["start"]["line"] + 1,
            each["message"].removesuffix(" (fix available)"),
            [note["message"] for note in each["relatedInformation"]],
            bool(quick_fixes(editor, file, each)))
    editor.close(file)


files = make_project(sys.argv[1], int(sys.argv[2]))
findings = report("-p", ".", *files, expect=[1])["findings"]
expected, shown = {}, {}
with Editor("cuda-tidy-clangd", "--background-index=false") as editor:
    for file in files:
        # Only the command line also parses the device side.
        if "__CUDA_ARCH__" in file.read_text():
            continue
        expected[str(file)] = sorted(
            summary(each["check"], each["line"], each["message"],
                    [note["message"] for note in each["notes"]],
                    bool(each["fix"]))
            for each in findings if file.samefile(each["path"]))
        shown[str(file)] = sorted(in_editor(editor, file))
require_equal(expected, shown, "the editor and the command line differ")
print(f"{sum(map(len, shown.values()))} findings in {len(shown)} files")
