"""Builds small projects and git repositories for the tests in Python."""

import io
import os
import shlex
import shutil
import subprocess
import tarfile
from pathlib import Path

from cuda_tidy import report

FAULTY = Path(__file__).with_name("Inputs").joinpath("faulty.cu").read_text()

# The tests must not depend on the user's own settings.
os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text if isinstance(text, bytes) else text.encode())


def append(path, text):
    write(path, Path(path).read_text() + text)


def enter(folder):
    os.makedirs(folder)
    os.chdir(folder)


def git(*arguments):
    subprocess.run(["git", "-c", "user.name=A", "-c", "user.email=a@invalid",
                    "-c", "init.defaultBranch=main", *arguments], check=True)


def commit(folder="."):
    git("-C", folder, "add", "--all")
    git("-C", folder, "commit", "--quiet", "--message=Change")


def tarball(path):
    """A package whose program says that it ran, and then runs this build's."""
    script = ("#!/bin/sh\necho from the package\n"
              f'exec {shlex.quote(shutil.which("cuda-tidy"))} "$@"\n').encode()
    entry = tarfile.TarInfo("cuda-tidy-1/bin/cuda-tidy")
    entry.size, entry.mode = len(script), 0o755
    with tarfile.open(path, "w:gz") as archive:
        archive.addfile(entry, io.BytesIO(script))
    return Path(path).resolve()


def checked(*arguments):
    """The files that a run checks."""
    files = report(*arguments, expect=[0, 1, 2])["files"]
    return sorted(each["path"] for each in files)


def places(*arguments, expect, **options):
    """The findings of a run, as `path:line`."""
    found = report(*arguments, expect=[expect], **options)["findings"]
    return [f"{each['path']}:{each['line']}" for each in found]
