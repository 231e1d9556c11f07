"""Runs a command within limits, and leaves none of its processes behind."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import tempfile
import threading
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .status import Trouble

MOST_OUTPUT_MB = 64
TICK_SECONDS = 0.02

# Once set, every thread stops its command.
interrupted = threading.Event()


@dataclass
class Finished:
    # Negative for a signal.
    status: int
    stdout: bytes
    stderr: bytes
    # The limit at which it was stopped, if any.
    limit: str

    def failure(self) -> str:
        """How it ended, unless that was with status 0."""
        if self.limit:
            return f"was stopped after {self.limit}"
        if self.status < 0:
            return f"crashed ({signal.strsignal(-self.status)})"
        return f"exited with status {self.status}" if self.status else ""

    def text(self) -> str:
        return (self.stdout + self.stderr).decode(errors="replace")


def _wait(child: "subprocess.Popen[bytes]", outputs: Sequence[int],
          seconds: float) -> str:
    """Returns the limit that the child reached, if it did not end by itself."""
    start = time.monotonic()
    while child.poll() is None:
        time.sleep(TICK_SECONDS)
        if interrupted.is_set():
            raise Trouble("interrupted")
        if seconds and time.monotonic() - start > seconds:
            return f"{seconds:g} seconds (see --timeout)"
        size = sum(os.fstat(each).st_size for each in outputs)
        if size > MOST_OUTPUT_MB << 20:
            return f"{MOST_OUTPUT_MB} MB of output"
    return ""


def _descendants(session: int, mark: bytes) -> Iterator[int]:
    """Build tools start groups of their own, and daemons a session."""
    for each in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            state, _, _, its_session, *_ = (
                (each / "stat").read_bytes().rpartition(b")")[2].split())
            if state != b"Z" and (int(its_session) == session
                                  or mark in (each / "environ").read_bytes()):
                yield int(each.name)


def _stop_all(session: int, mark: bytes) -> None:
    # One that waits on the GPU's driver may be slow to go.
    stopped: set[int] = set()
    while left := set(_descendants(session, mark)) - stopped:
        for each in left:
            with contextlib.suppress(OSError):
                os.kill(each, signal.SIGKILL)
        stopped |= left


def run(command: Sequence[str | Path], folder: Path | None = None,
        seconds: float = 0,
        environment: Mapping[str, str] | None = None) -> Finished:
    """Zero seconds means no time limit."""
    if interrupted.is_set():
        raise Trouble("interrupted")
    mark = f"CUDA_TIDY_HARNESS_{uuid.uuid4().hex}"
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        child = subprocess.Popen(
            command, cwd=folder,
            env={**os.environ, **(environment or {}), mark: "1"},
            stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr,
            start_new_session=True)
        try:
            limit = _wait(child, [stdout.fileno(), stderr.fileno()], seconds)
        finally:
            _stop_all(child.pid, mark.encode())
            child.wait()
        stdout.seek(0)
        stderr.seek(0)
        return Finished(child.returncode, stdout.read(), stderr.read(), limit)
