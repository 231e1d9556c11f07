"""Builds the versions of a program with nvcc."""

from __future__ import annotations

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from . import process
from .flags import values
from .machine import Device
from .plan import Plan
from .status import Trouble

_PROBE = Path(__file__).with_name("probe.cpp")
_WRAPS = "-Xlinker=--wrap=main,--wrap=exit,--wrap=cudaDeviceReset"


@dataclass
class Rejected:
    """What nvcc said about a version that did not build."""
    output: str


class Builder:
    def __init__(self, plan: Plan, nvcc: str, device: Device | None,
                 scratch: Path) -> None:
        self._plan = plan
        self._scratch = scratch
        self._command = [nvcc, "-lineinfo"]
        if device and not values(plan.link_flags, "-arch", "-gencode"):
            self._command.append(f"-arch={device.architecture}")
        if "-G" in plan.link_flags:
            self._command.remove("-lineinfo")

    def _nvcc(self, tree: Path,
              words: Sequence[str | Path]) -> process.Finished:
        # Its temporary files then go with ours, even after an interrupt.
        return process.run([*self._command, *words], tree,
                           environment={"TMPDIR": str(self._scratch)})

    def _compile_probe(self) -> Path:
        """This is known to be right, so a failure is the toolkit's."""
        probe = self._scratch / "probe.o"
        host = [f"-ccbin={each}"
                for each in values(self._plan.link_flags, "-ccbin")]
        result = self._nvcc(self._scratch, [*host, "-c", _PROBE, "-o", probe])
        if result.status:
            raise Trouble(f"nvcc does not work: {result.text().strip()}")
        return probe

    def _link(self, tree: Path, objects: list[Path]) -> Path | Rejected:
        # Both versions get one name, in case the program prints it.
        program = objects[0].with_name("program")
        result = self._nvcc(tree, [*objects, *self._plan.link_flags, _WRAPS,
                                   "-o", program])
        if not result.status:
            return program
        if "multiple definition of `main'" in result.text():
            raise Trouble("several of these files have a main(); name the "
                          "files of one program")
        return Rejected(result.text())

    def build(self, trees: Sequence[Path]) -> list[Path | Rejected]:
        """Returns the program that each tree gives."""
        probe = self._compile_probe()
        objects = {tree: [self._scratch / tree.name / f"{index}.o"
                          for index in range(len(self._plan.units))]
                   for tree in trees}
        for tree in trees:
            (self._scratch / tree.name).mkdir()
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            started = {
                tree: [pool.submit(self._nvcc, tree,
                                   [*flags, "-c", source, "-o", output])
                       for (source, flags), output
                       in zip(self._plan.units.items(), objects[tree])]
                for tree in trees}
        built: list[Path | Rejected] = []
        for tree in trees:
            failures = [each.result().text() for each in started[tree]
                        if each.result().status]
            built.append(Rejected("".join(failures)) if failures
                         else self._link(tree, [*objects[tree], probe]))
        return built
