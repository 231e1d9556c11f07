"""Finds a program's source files, and the nvcc flags of each.

cuda-tidy reads the compilation database and exports only the flags that change
how the source reads, so no compiler or plugin that a database names is run.
"""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .flags import Flags, absolute, values
from .status import Trouble
from .tidy import Tidy

_SOURCES = (".cu", ".cpp", ".cc", ".cxx", ".c++", ".C")
_RELOCATABLE = "-rdc=true"
_OPENMP = "-Xcompiler=-fopenmp"
# Exported flags that nvcc spells in another way.
_RESPELLED = {
    "-xcuda": ["-x", "cu"],
    "-D__CUDACC_RDC__": [_RELOCATABLE],
    "-D__CUDACC_RELAXED_CONSTEXPR__": ["--expt-relaxed-constexpr"],
    "-DCUDA_API_PER_THREAD_DEFAULT_STREAM": ["--default-stream=per-thread"],
    "-D_OPENMP=201511": [_OPENMP],
}
_FOR_HOST_COMPILER = ("-m", "-pthread", "-fsigned-char", "-funsigned-char",
                      "-idirafter")


@dataclass
class Program:
    units: dict[Path, Flags]
    link: Flags


def _as_nvcc(exported: Sequence[str]) -> Iterator[str]:
    """Leaves out what cuda-tidy adds to make Clang pass for nvcc."""
    own = tuple(os.path.dirname(word) for word in exported
                if os.path.basename(word).startswith("cuda_tidy_"))
    for word, following in zip(exported, exported[1:]):
        if word in _RESPELLED:
            yield from _RESPELLED[word]
        elif word[2:].startswith("__CUDA") or any(each in word for each in own):
            continue
        elif word.startswith(("-D", "-U")):
            yield word.replace(",", "\\,")
        elif word.startswith(("-I", "-iquote")):
            yield "-I" + word.removeprefix("-I").removeprefix("-iquote")
        elif word.startswith("-isystem"):
            if not _is_toolkits(Path(word.removeprefix("-isystem"))):
                yield word
        elif word == "-include" and not following.startswith(own):
            yield from (word, following)
        elif word.startswith("-std="):
            yield word.replace("gnu++", "c++")
        elif word.startswith(_FOR_HOST_COMPILER):
            yield f"-Xcompiler={word}"


def _is_toolkits(folder: Path) -> bool:
    """nvcc adds its own headers, wherever it is installed."""
    headers = folder.parent if folder.name == "cccl" else folder
    return (headers / "cuda_runtime_api.h").exists()


def _with_defaults(words: Sequence[str]) -> Flags:
    standard = [] if values(words, "-std") else ["-std=c++17"]
    return Flags.read([*standard, "--extended-lambda", *words])


def _listed(tidy: Tidy, database: str | None,
            paths: Sequence[str]) -> dict[Path, list[str]]:
    with tempfile.TemporaryDirectory() as scratch:
        tidy.run([*(["-p", database] if database else []),
                  f"--export-compile-commands={scratch}", *paths])
        exported = Path(scratch, "compile_commands.json").read_bytes()
    wanted = [Path(each).resolve() for each in paths]
    listed: dict[Path, list[str]] = {}
    for entry in json.loads(exported):
        source = Path(entry["file"])
        if not wanted or any(map(source.is_relative_to, wanted)):
            listed.setdefault(source, list(_as_nvcc(entry["arguments"])))
    return listed


def _named(paths: Sequence[str]) -> Iterator[Path]:
    for path in map(absolute, paths):
        if path.is_dir():
            yield from sorted(each for each in path.rglob("*")
                              if each.suffix in _SOURCES
                              and "CMakeFiles" not in each.parts)
        elif path.is_file():
            yield path
        else:
            raise Trouble(f"'{path}': no such file")


def find(tidy: Tidy, database: str | None, paths: Sequence[str],
         words: Sequence[str], guesses: bool = False) -> Program:
    """`words` are the user's nvcc flags. They follow the database's, or with
    `guesses` those that cuda-tidy finds by itself."""
    listed = (_listed(tidy, database, paths) if database or guesses
              else {source: [] for source in _named(paths)})
    if not listed:
        raise Trouble("no source file was found")
    for_link = [word for word in (_RELOCATABLE, _OPENMP)
                if any(word in each for each in listed.values())]
    return Program({source: _with_defaults([*own, *words])
                    for source, own in listed.items()},
                   Flags.read([*for_link, *words]))
