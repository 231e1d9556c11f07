"""What every installation must be able to do."""

import shutil
from pathlib import Path

from benchmarking.lsp import Editor

THRUST = """\
#include <thrust/device_vector.h>
__global__ void start() {}
void f() {
  thrust::device_vector<thrust::device_vector<int>> rows;
  start<<<1, 1>>>();
}
"""


def try_programs(machine, prefix):
    """Checks a Thrust file, fixes another, and opens it in an editor."""
    tool = prefix / "bin/cuda-tidy"
    Path("thrust.cu").write_text(THRUST)
    found = machine.run(tool, "thrust.cu", expect=1)
    assert "[thrust-nested-device-vector]" in found, found

    shutil.copy("faulty.cu", "mended.cu")
    machine.run(tool, "--fix", "mended.cu")
    assert Path("mended.cu").read_text() == Path("fixed.cu").read_text()

    file = Path("faulty.cu").resolve()
    with Editor(*machine.command(prefix / "bin/cuda-tidy-clangd")) as editor:
        shown = editor.open(file, file.read_text())
    assert [each["code"] for each in shown] == ["cuda-memcpy-container"], shown


def require_licences(prefix):
    folder = prefix / "share/doc/cuda-tidy"
    assert "Apache License" in (folder / "copyright").read_text()
    for name in ("llvmdev", "clangdev", "libz3", "libzlib", "zstd", "gcc"):
        assert any((folder / "licences" / name).iterdir()), name
