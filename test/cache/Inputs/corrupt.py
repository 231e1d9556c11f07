"""Damages every file of a cache in several ways, and checks after each."""

import random
from pathlib import Path

from cuda_tidy import report, require_equal

choose = random.Random(1)


def emptied(data):
    return b""


def truncated(data):
    return data[:len(data) // 2]


def speckled(data):
    damaged = bytearray(data)
    for place in choose.sample(range(len(data)), min(len(data), 200)):
        damaged[place] ^= 0x10
    return damaged


def reworded(data):
    """Leaves each entry well formed, which only a checksum can catch."""
    return data.replace(b"values", b"valves")


def check():
    return report("--cache-dir=cache", "faulty.cu", "fixed.cu", expect=[1])


expected = check()
for damage in (emptied, truncated, speckled, reworded):
    entries = sorted(each for each in Path("cache").rglob("*")
                     if each.is_file())
    assert entries
    for entry in entries:
        entry.write_bytes(damage(entry.read_bytes()))
    # An edited file needs the shared header, and the other its cached result.
    with open("fixed.cu", "a") as source:
        source.write(f"// {damage.__name__}\n")
    require_equal(expected, check(), f"after the cache was {damage.__name__}")
