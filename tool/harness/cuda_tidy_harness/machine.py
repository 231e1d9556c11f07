"""What this machine has: the toolkit's programs, and a GPU."""

from __future__ import annotations

import ctypes
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from .status import Trouble

# From the driver's CUdevice_attribute.
_CAPABILITY_MAJOR = 75
_CAPABILITY_MINOR = 76
_PAGEABLE_MEMORY_ACCESS = 88


@dataclass
class Device:
    name: str
    architecture: str
    reads_pageable_memory: bool


def find_device() -> Device | None:
    """The GPU that a program gets by default. Asks the driver directly, so
    that nothing has to be built first."""
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None
    handle = ctypes.c_int()
    name = ctypes.create_string_buffer(256)
    if (driver.cuInit(0) or driver.cuDeviceGet(ctypes.byref(handle), 0)
            or driver.cuDeviceGetName(name, len(name), handle)):
        return None

    def attribute(which: int) -> int:
        value = ctypes.c_int()
        driver.cuDeviceGetAttribute(ctypes.byref(value), which, handle)
        return value.value

    return Device(
        name.value.decode(errors="replace"),
        f"sm_{attribute(_CAPABILITY_MAJOR)}{attribute(_CAPABILITY_MINOR)}",
        bool(attribute(_PAGEABLE_MEMORY_ACCESS)))


def find_program(name: str, cuda_path: Path | None) -> str:
    """Searches the toolkits in cuda-tidy's own order."""
    def under(*variables: str) -> list[str]:
        return [f"{os.environ[each]}/bin" for each in variables
                if os.environ.get(each)]

    folders = [f"{cuda_path}/bin"] if cuda_path else [
        *under("CUDA_PATH", "CUDA_HOME", "CUDAToolkit_ROOT"),
        *os.get_exec_path(), *under("CONDA_PREFIX"),
        "/usr/local/cuda/bin", "/opt/cuda/bin"]
    found = shutil.which(name, path=os.pathsep.join(folders))
    if not found:
        raise Trouble(f"no {name} in '{folders[0]}'" if cuda_path else
                      f"no {name} found; name its toolkit with --cuda-path")
    return os.path.abspath(found)
