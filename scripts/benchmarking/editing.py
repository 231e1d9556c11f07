"""Times cuda-tidy-clangd beside stock clangd, from an edit to diagnostics."""

import statistics
import sys
import time
from pathlib import Path

from benchmarking.lsp import Editor
from benchmarking.measure import BUILD


def timed_change(editor: Editor, file: Path, text: str) -> float:
    start = time.perf_counter()
    shown = editor.change(file, text)
    seconds = time.perf_counter() - start
    for each in shown:
        if each["severity"] == 1 and each["source"] == "clang":
            sys.exit(f"{file}: {each['message']}\nbenchmark: "
                     "this run had errors, so its time means nothing")
    return seconds


def compare(file: Path, database: Path, exported: Path, scratch: Path,
            edits: int) -> tuple[float, float]:
    """The median seconds of clangd, and of cuda-tidy-clangd."""
    # Indexing in the background would compete for the cores.
    (scratch / ".clangd").write_text(
        "Index: {Background: Skip, StandardLibrary: No}")
    text = file.read_text(errors="replace")
    with (Editor("clangd-22", f"--compile-commands-dir={exported}") as theirs,
          Editor(BUILD / "bin/cuda-tidy-clangd",
                 f"--compile-commands-dir={database}") as ours):
        times: dict[Editor, list[float]] = {theirs: [], ours: []}
        for editor in times:
            editor.open(file, text)
        for index in range(edits):
            for editor, seconds in times.items():
                seconds.append(timed_change(
                    editor, file, f"{text}\nint benchmark_typed_{index};\n"))
    return statistics.median(times[theirs]), statistics.median(times[ours])
