"""Lays a toolkit's headers out as NVIDIA's wheels do."""

import shutil
from pathlib import Path

CCCL = ("thrust", "cub", "cuda", "nv")


def lay_out_cuda_12(packages, headers):
    """Each library has a folder of its own."""
    for each in Path(headers).iterdir():
        wheel = ("cuda_nvcc" if each.name == "crt" else
                 "cuda_cccl" if each.name in CCCL else "cuda_runtime")
        place(each, Path(packages, "nvidia", wheel, "include"))


def lay_out_cuda_13(packages, headers):
    for each in Path(headers).iterdir():
        place(each, Path(packages, "nvidia/cu13/include"))


def place(source, folder):
    folder.mkdir(parents=True, exist_ok=True)
    copy = shutil.copytree if source.is_dir() else shutil.copy
    copy(source, folder / source.name)
