"""Writes the program that launches a kernel, and the watches inside that."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .case import PROGRAM, SUPPORT, Case
from .replay import Part, Replay
from .sanitizer import options_for

# Enough for most kernels, and not too much beside their own shared arrays.
_AMPLE_SHARED_BYTES = 16 << 10
_SIZES = {"known": "as at the launch", "ample": "more than enough",
          "implied": "as a guard or the grid implies"}


@dataclass(frozen=True, order=True)
class Edit:
    offset: int
    length: int
    text: bytes


def applied(text: bytes, edits: Sequence[Edit]) -> bytes:
    for each in sorted(set(edits), reverse=True):
        text = (text[:each.offset] + each.text
                + text[each.offset + each.length:])
    return text


def watch(replay: Replay, text: bytes, is_logged: bool) -> list[Edit]:
    """The edits that have the kernel itself report a fault, or only keep it
    from crashing there. They keep every line where it is. `text` is that of
    the file with the access."""
    access = replay.accesses[0]
    written = text[access.offset:access.offset + access.length]
    array = replay.buffer.encode()
    if replay.symptom == "barrier" and written and is_logged:
        before, after = b"(cuda_tidy::arrive(), ", b")"
    elif (replay.symptom == "overrun" and not replay.argument_at_fault()
          and re.fullmatch(re.escape(array) + rb"\s*\[.*\]", written, re.S)):
        before = b"cuda_tidy::inside("
        after = b", " + array + (b")" if is_logged else b", false)")
    else:
        return []
    return [Edit(access.offset, 0, before),
            Edit(access.offset + access.length, 0, after)]


def _value(part: Part, replay: Replay) -> tuple[str, str]:
    """An expression, and a remark on it."""
    buffer = part.buffer
    if not buffer:
        return "nullptr" if part.type == "void *" else str(part.value), ""
    maker = ("result_buffer" if replay.compares_results()
             and buffer is replay.argument_at_fault() else "buffer")
    before = f", {buffer.before}" if buffer.before else ""
    return (f"cuda_tidy::{maker}<{buffer.filling}>({buffer.after}{before})",
            _SIZES[buffer.source])


def _remarked(statement: str, *remarks: str) -> str:
    remark = ", ".join(filter(None, remarks))
    return f"  {statement}" + (f" // {remark}" if remark else "")


def _body(replay: Replay, grid: Sequence[int]) -> Iterator[str]:
    for name, number in replay.constants.items():
        yield f"  cuda_tidy::set_constant({name}, {number});"
    if replay.symptom in ("barrier", "mask"):
        yield "  cuda_tidy::expect_hang();"
    names: list[str] = []
    for index, each in enumerate(replay.parameters):
        name = each.name if each.name and each.name not in names else (
            f"argument_{index}")
        names.append(name)
        if each.size is not None:
            yield f"  cuda_tidy::Bytes<{each.size}> {name};"
        for part in each.parts:
            value, remark = _value(part, replay)
            if each.size is None:
                declared = f"{part.type} {name}".replace("* ", "*")
                yield _remarked(f"{declared} = {value};", remark)
            else:
                yield _remarked(
                    f"{name}.set<{part.type}>({part.offset}, {value});",
                    part.name, remark)
    shared = (_AMPLE_SHARED_BYTES if replay.shared_bytes is None
              else replay.shared_bytes)
    yield f"  cuda_tidy::launch({replay.kernel},"
    yield " " * 20 + ", ".join([
        f"dim3{tuple(grid)}", f"dim3{tuple(replay.block)}",
        f"/*shared_bytes=*/{shared}", *names]) + ");"


def _comment(text: str) -> str:
    return "// " + " ".join(text.splitlines()).rstrip("\\ ")


def program(case: Case, replay: Replay, unit: str, grid: Sequence[int]) -> str:
    """`unit` is the path from the program to the file with the kernel."""
    runner = ["compute-sanitizer", *options_for(replay), "./a.out"]
    return "\n".join([
        _comment(case.heading()), "//",
        _comment(shlex.join(["nvcc", PROGRAM, *case.flags])),
        _comment(shlex.join(runner)), "",
        f'#include "{SUPPORT}"', "",
        "#define main main_that_is_not_run",
        f'#include "{unit}"', "",
        "void cuda_tidy::reproduce() {", *_body(replay, grid), "}", ""])
