#!/usr/bin/env python3
"""Runs the test/gpu programs that scripts/pack-gpu-tests put beside this file.

Needs only nvcc, compute-sanitizer and Python. Exits with 0 if all pass, 1 if
not, and 77 if there is no GPU.
"""

import argparse
import importlib.util
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

EXPECTATIONS = "expectations.txt"


def failure_of(*command):
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True,
                            stderr=subprocess.STDOUT, errors="replace")
    if result.returncode:
        return f"{result.stdout}status {result.returncode}"
    return None


def needs_torch(pack):
    return "REQUIRES: torch" in (pack / EXPECTATIONS).read_text()


def torch_flags():
    """For the PyTorch that Python has, if that is built for CUDA."""
    found = importlib.util.find_spec("torch")
    root = found and Path(found.origin).parent
    if not root or not (root / "lib" / "libtorch_cuda.so").exists():
        return None
    return (f"-I{root}/include -I{root}/include/torch/csrc/api/include "
            f"--expt-relaxed-constexpr -L{root}/lib "
            f"-Xlinker=-rpath,{root}/lib "
            "-Xlinker=--no-as-needed,--allow-shlib-undefined "
            "-ltorch_cpu -ltorch_cuda -lc10 -lc10_cuda")


def judge(pack, file_check):
    """Says why one packed program fails, or returns None."""
    flags = torch_flags() if needs_torch(pack) else ""
    if flags is None:
        return "Python has no PyTorch for CUDA"
    with tempfile.NamedTemporaryFile() as output:
        return failure_of(
            "env", *[f"NVCC_APPEND_FLAGS={flags}"] * bool(flags),
            sys.executable, pack / "run", "--output", output.name
        ) or failure_of(
            *file_check, pack / EXPECTATIONS, "--input-file", output.name)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--filter", type=re.compile, default="",
                        help="run only the programs whose names match")
    parser.add_argument("-j", type=int, default=len(os.sched_getaffinity(0)),
                        help="programs at once (default: one for each core)")
    asked = parser.parse_args()
    here = Path(__file__).resolve().parent
    packs = [each for each in sorted((here / "programs").iterdir())
             if asked.filter.search(each.name)]
    if not packs:
        parser.error("no program matches")

    sys.dont_write_bytecode = True
    sys.path.insert(0, str(packs[0]))
    from cuda_tidy_harness.machine import find_device
    device = find_device()
    if not device:
        print(f"0 passed, 0 failed, {len(packs)} not run: there is no GPU")
        return 77

    skipped = [] if torch_flags() else list(filter(needs_torch, packs))
    packs = [each for each in packs if each not in skipped]
    tools = here / "tools"
    file_check = ["env", f"LD_LIBRARY_PATH={tools}", tools / "FileCheck"]
    # Some ways of copying a folder lose the modes.
    if not os.access(tools / "FileCheck", os.X_OK):
        (tools / "FileCheck").chmod(0o755)
    failed = []
    with ThreadPoolExecutor(asked.j) as pool:
        for pack, why in zip(packs, pool.map(
                lambda each: judge(each, file_check), packs)):
            print(f"FAIL: {pack.name}\n{why}" if why else f"PASS: {pack.name}",
                  flush=True)
            failed += [pack.name] if why else []
    if failed:
        print("Failed:", *failed)
    print(f"{len(packs) - len(failed)} passed, {len(failed)} failed, "
          f"{len(skipped)} not run on {device.name}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
