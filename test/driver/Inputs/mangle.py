"""Checks copies of the given files with tokens dropped, repeated or swapped.

Usage: mangle.py SEED COUNT FILE...
"""

import random
import re
import sys
from pathlib import Path

from cuda_tidy import report

seed, count, *originals = sys.argv[1:]
choose = random.Random(int(seed))
STRAYS = [b"<< <", b">> >", b"{", b"}", b"(", b"&", b"*", b"\0", b"\xff"]


def mangle(source):
    """Leaves the includes whole, so that only a crash can fail the file."""
    start = source.index(b"\n", source.rindex(b"#include")) + 1
    tokens = re.findall(rb"\s*(?:\w+|\S)", source[start:])
    for _ in range(choose.randint(1, 3)):
        place = choose.randrange(len(tokens))
        tokens[place] = choose.choice(
            [b"", tokens[place] * 2, choose.choice(tokens),
             choose.choice(STRAYS)])
    return source[:start] + b"".join(tokens)


names = [f"mangled-{index}.cu" for index in range(int(count))]
for name in names:
    Path(name).write_bytes(mangle(Path(choose.choice(originals)).read_bytes()))

files = report(*names, expect=[1, 2])["files"]
assert len(files) == len(names), files
failed = [each for each in files if each["status"] == "failed"]
assert not failed, failed
