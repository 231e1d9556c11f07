"""A bare machine: glibc 2.28, a shell and git, and an ordinary user.

It has no compiler, LLVM, Python or toolkit, and sees neither the checkout nor
this machine's /usr. Its home is the test's own folder.
"""

import os
import subprocess
from pathlib import Path

DEPS = Path(os.environ["DEPS"])
DIST = Path(os.environ["DIST"])
HOME = Path.cwd()
BARE = DEPS / "bare"
GLIBC = BARE / "x86_64-conda-linux-gnu/sysroot/lib64"
TOOLS = DEPS / "package-tests/bin"
NETWORK_FILES = ["/etc/hosts", "/etc/resolv.conf",
                 "/etc/ssl/certs/ca-certificates.crt"]


class Machine:
    def __init__(self, *shown, conda=False, **variables):
        """Takes more folders to show. With conda it has micromamba, and the
        network that it needs."""
        self.variables = {"HOME": str(HOME), "PATH": "/usr/bin", **variables}
        self.options = [
            "--unshare-all", "--uid", "1000", "--gid", "1000",
            "--die-with-parent", "--proc", "/proc", "--dev", "/dev",
            "--tmpfs", "/tmp", "--ro-bind", GLIBC, "/lib64",
            "--symlink", BARE / "bin/bash", "/bin/sh",
            "--symlink", BARE / "bin/bash", "/bin/bash",
            "--symlink", BARE / "bin", "/usr/bin", "--bind", HOME, HOME]
        if conda:
            shown = (*shown, TOOLS.parent)
            self.options += ["--share-net", "--symlink", TOOLS / "micromamba",
                             "/opt/bin/micromamba"]
            for file in NETWORK_FILES:
                self.options += ["--ro-bind-try", file, file]
            self.variables["PATH"] += ":/opt/bin"
            self.variables["MAMBA_SSL_VERIFY"] = NETWORK_FILES[-1]
            self.variables |= {name: value for name, value in os.environ.items()
                               if name.lower().endswith("_proxy")}
        for folder in (BARE, DIST, *shown):
            self.options += ["--ro-bind", folder, folder]

    def command(self, *words):
        variables = [f"{name}={text}" for name, text in self.variables.items()]
        return [TOOLS / "bwrap", *self.options, "--remount-ro", "/",
                "/usr/bin/env", "-i", *variables, *words]

    def run(self, *words, expect=0):
        ended = subprocess.run(
            self.command(*words), text=True, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT)
        assert ended.returncode == expect, (
            f"{words}: {ended.returncode}\n{ended.stdout}")
        return ended.stdout


def package(pattern):
    found, = DIST.glob(pattern)
    return found
