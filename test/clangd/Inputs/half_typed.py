"""Sends damaged versions of the rule tests. A crash fails the test."""

import random
import sys
from pathlib import Path

from benchmarking.lsp import Editor
from rule_tests import make_project

VERSIONS = 8

choose = random.Random(1)
with Editor("cuda-tidy-clangd", "--background-index=false") as editor:
    for file in make_project(sys.argv[1]):
        text = file.read_text()
        editor.open(file, text)
        # A changed include would cost a new preamble.
        first = text.find("\n", max(text.rfind("#include"), 0))
        last = text
        for _ in range(VERSIONS):
            start = choose.randrange(first, len(text))
            length = choose.choice([1, 5, 40, len(text)])
            damaged = text[:start] + text[start + length:]
            Path("last-version.cu").write_text(damaged)
            # The server says nothing of a text that has not changed.
            if damaged != last:
                editor.change(file, damaged)
            last = damaged
        editor.close(file)
