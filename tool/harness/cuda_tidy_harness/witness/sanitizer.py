"""Chooses a tool of compute-sanitizer for a fault, and reads its report."""

from __future__ import annotations

import os
import re

from .replay import Access, Replay

_SYNCCHECK = (["--tool=synccheck"], r"Barrier error|Warp error")
# For each symptom, the options and how a report of it starts.
_TOOLS = {
    "overrun": (["--tool=memcheck"], r"Invalid __\w+__"),
    "race": (["--tool=racecheck"], r"\w+: Race reported"),
    "unset": (["--tool=initcheck", "--initcheck-address-space=shared"],
              r"Uninitialized __shared__"),
    "barrier": _SYNCCHECK,
    "mask": _SYNCCHECK,
}


def options_for(replay: Replay) -> list[str]:
    return _TOOLS["overrun" if replay.compares_results() else replay.symptom][0]


def errors_in(log: str) -> list[str]:
    """Each error has a paragraph that names a place in a kernel."""
    text = re.sub(r"(?m)^=+ ?(COMPUTE-SANITIZER\n)?", "", log)
    return [each.strip("\n") for each in text.split("\n\n")
            if re.search(r"\bat .*0x[0-9a-f]+", each)]


def _names(error: str, access: Access) -> bool:
    return any(
        os.path.basename(path) == os.path.basename(access.path)
        and access.first_line <= int(line) <= access.last_line
        for path, line in re.findall(r"0x\w+ in (.+?):(\d+)\b", error)
        + re.findall(r"Frame:.* in (.+?):(\d+)\b", error))


def shows_fault(error: str, replay: Replay) -> bool:
    """Whether an error is of the finding's kind, and at its accesses."""
    return bool(re.match(_TOOLS[replay.symptom][1], error)) and all(
        _names(error, each) for each in replay.accesses)


def gist_of(error: str) -> str:
    """Such as `Invalid __global__ write of size 4 bytes in a.cu:3`."""
    start = re.split(r"\n| at | between ", re.sub(r"^\w+: ", "", error))[0]
    places = dict.fromkeys(
        os.path.basename(each)
        for each in re.findall(r"\bat .*0x\w+ in (.+?:\d+)\b", error))
    return f"{start.rstrip('.')} in {' and '.join(places) or 'the kernel'}"
