"""A scratch project that the benchmark may edit: a copy, or a generated one."""

import json
import random
import re
import shlex
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

# Thrust headers, each with a statement that instantiates what it declares.
USES = {
    "adjacent_difference": "adjacent_difference(ALL, out.begin())",
    "binary_search": "lower_bound(ALL, T(3))",
    "copy": "copy_if(ALL, out.begin(), IsPositive())",
    "count": "count_if(ALL, IsPositive())",
    "equal": "equal(ALL, out.begin())",
    "extrema": "max_element(ALL)",
    "fill": "fill(ALL, T(2))",
    "find": "find_if(ALL, IsPositive())",
    "inner_product": "inner_product(ALL, out.begin(), T(0))",
    "logical": "all_of(ALL, IsPositive())",
    "partition": "partition(ALL, IsPositive())",
    "reduce": "reduce(ALL, T(0))",
    "remove": "remove_if(ALL, IsPositive())",
    "replace": "replace(ALL, T(1), T(2))",
    "reverse": "reverse(ALL)",
    "scan": "inclusive_scan(ALL, out.begin())",
    "sequence": "sequence(ALL)",
    "sort": "sort(ALL)",
    "transform": "transform(ALL, out.begin(), IsPositive())",
    "unique": "unique(ALL)",
}
STANDARD_HEADERS = ["algorithm", "cmath", "cstdio", "iostream", "map", "string"]

SOURCE = """\
{includes}

using T = {element};

struct IsPositive {{
  __host__ __device__ bool operator()(T value) const {{ return value > 0; }}
}};

__global__ void scale(T *cells, size_t count) {{
  const size_t index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count)
    cells[index] *= 2;
}}

int main() {{
  std::vector<T> input(256, 1);
  thrust::device_vector<T> cells(input.size()), out(input.size());
  T *raw = thrust::raw_pointer_cast(cells.data());
  cudaMemcpy(raw, {source}, input.size() * sizeof(T), cudaMemcpyHostToDevice);
  scale<<<1, 256>>>(raw, cells.size());
{statements}
}}
"""


@dataclass(frozen=True)
class Command:
    directory: Path
    file: Path
    # The compiler and its flags, without the file.
    arguments: list[str]


def write_database(commands: list[Command], folder: Path) -> Path:
    folder.mkdir()
    entries = [{"directory": str(each.directory), "file": str(each.file),
                "arguments": [*each.arguments, str(each.file)]}
               for each in commands]
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    return folder


def generate(folder: Path, count: int) -> None:
    """Writes the same files on every run. One in four has a mistake."""
    choose = random.Random(1)
    folder.mkdir()
    for index in range(count):
        used = choose.sample(list(USES), choose.randint(1, 4))
        headers = [f"thrust/{name}.h" for name in ["device_vector", *used]]
        headers += ["vector", *choose.sample(STANDARD_HEADERS, 2)]
        statements = "\n".join(f"  thrust::{USES[name]};" for name in used)
        (folder / f"file{index:03}.cu").write_text(SOURCE.format(
            includes="\n".join(f"#include <{name}>" for name in headers),
            element=choose.choice(["int", "float", "double"]),
            source="input.data()" if index % 4 else "&input",
            statements=statements.replace("ALL", "cells.begin(), cells.end()")))


def copy(original: Path, folder: Path) -> None:
    shutil.copytree(original, folder, ignore=shutil.ignore_patterns(".git"),
                    ignore_dangling_symlinks=True)


def default_commands(folder: Path, files: list[Path]) -> list[Command]:
    return [Command(folder, file, ["nvcc", "-c"]) for file in files]


def relocated_commands(database: Path, original: Path, folder: Path,
                       files: list[Path]) -> list[Command]:
    """The database's commands for `files`, which are copies in `folder`."""
    def moved(word: str) -> str:
        return re.sub(rf"{re.escape(str(original))}(?=/|$)",
                      lambda _: str(folder), word)

    commands = {}
    for entry in json.loads(database.read_text()):
        directory = Path(entry["directory"])
        source = (directory / entry["file"]).resolve()
        words = entry.get("arguments") or shlex.split(entry["command"])
        flags = [moved(word) for word in words
                 if Path(word).name != source.name]
        if source.is_relative_to(original):
            file = folder / source.relative_to(original)
            commands[file] = Command(Path(moved(f"{directory}")), file, flags)
    return [commands[file] for file in files if file in commands]


def edit(file: Path) -> None:
    """Adds a declaration that the file has not had before."""
    with file.open("ab") as source:
        source.write(f"\nint benchmark_edit_{source.tell()};\n".encode())


def multiplied(commands: list[Command], factor: int) -> list[Command]:
    """Adds copies of each file beside it, where its includes still resolve."""
    result = list(commands)
    for index in range(1, factor):
        for each in commands:
            twin = each.file.with_stem(f"{each.file.stem}-copy{index}")
            twin.write_bytes(each.file.read_bytes()
                             + f"\nint benchmark_copy_{index};\n".encode())
            result.append(replace(each, file=twin))
    return result
