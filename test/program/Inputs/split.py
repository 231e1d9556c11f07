"""Deals the functions of faulty programs out among several files. The checks
that report stay the same, however the run is made.

    split.py SEED PROGRAM...
"""

import random
import re
import sys
from collections import Counter
from pathlib import Path

from cuda_tidy import fail, report, require_equal

PIECE = re.compile(r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'
                   |^[ \t]*\#(?:\\\n|[^\n])*|[{}();]""", re.S | re.M | re.X)
STAYS = re.compile(r"\b(template|inline|constexpr|auto|__device__|operator)\b"
                   r"|\(.*=|^[^(]*::\w+\(", re.S)
NO_VARIABLE = re.compile(r"\b(struct|class|enum|union|using|typedef|template|"
                         r"constexpr|const|extern|namespace|static_assert)\b")


def declarations(text):
    """Yields each one at the top level, and where its body starts if it is a
    function."""
    text = PIECE.sub(lambda m: "" if m[0][0] == "/" else m[0], text)
    start, depth, body = 0, 0, None
    for piece in PIECE.finditer(text):
        if piece[0] == "{" and depth == 0:
            head = text[start:piece.start()].rstrip()
            is_scope = head.lstrip().startswith("namespace")
            body = 0 if is_scope else len(head) if head[-1] == ")" else None
        depth += (piece[0] in "{(") - (piece[0] in "})")
        if depth == 0 and (piece[0] == ";" or piece[0].lstrip()[0] == "#"
                           or piece[0] == "}" and body is not None):
            yield text[start:piece.end()], body
            start, body = piece.end(), None


def split(text, folder, choose):
    header, parts = ["#pragma once"], [[], [], []]
    for declaration, body in declarations(text):
        if body and not STAYS.search(declaration[:body]):
            head = re.sub(r"\bstatic\b", "", declaration[:body])
            header.append(head + ";")
            choose.choice(parts).append(head + declaration[body:])
        elif body is None and not re.search(r"^\s*#|\)\s*;$", declaration) \
                and not NO_VARIABLE.search(declaration) \
                and declaration.strip() != ";":
            header.append("inline " + re.sub(r"\bstatic\b", "", declaration))
        else:
            header.append(declaration)
    folder.mkdir(parents=True)
    (folder / "shared.h").write_text("\n".join(header) + "\n")
    for number, part in enumerate(parts):
        if part:
            (folder / f"part{number}.cu").write_text(
                "\n".join(['#include "shared.h"', *part, ""]))


def findings(*arguments):
    return report("--checks=cuda-*,thrust-*", *arguments,
                  expect=[0, 1, 2])["findings"]


def tally(found):
    return Counter((Path(each["path"]).parts[1], each["check"])
                   for each in found)


def main(seed, *programs):
    choose = random.Random(int(seed))
    for program in map(Path, programs):
        Path("whole", program.stem).mkdir(parents=True)
        Path("whole", program.stem, "all.cu").write_text(program.read_text())
        split(program.read_text(), Path("split", program.stem), choose)
    whole = tally(findings("whole"))
    apart = findings("-j2", "split")
    if not whole or whole != tally(apart):
        fail(f"lost {dict(whole - tally(apart))}\n"
             f"added {dict(tally(apart) - whole)}")
    require_equal(apart, findings("split"), "the cache changes the findings")
    require_equal(apart, findings("-j1", "--no-cache", "split"),
                  "the order of the work changes the findings")
    shards = [found for number in (1, 2) for found in
              findings("--no-cache", f"--shard={number}/2", "split")]
    require_equal(*({each["fingerprint"]: each for each in found}
                    for found in (apart, shards)), "the shards differ")


main(*sys.argv[1:])
