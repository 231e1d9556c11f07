"""Edits a source, or interrupts the tool, between its analysis and its writing.

The tool exports its fixes just then, so a full pipe holds it there.
"""

import fcntl
import os
import select
import signal
import subprocess
from pathlib import Path

faulty = Path("faulty.cu").read_text()
many = faulty + "".join(
    faulty.replace("upload", f"upload{index}") for index in range(100))
source = Path("many.cu")


def fix_while(disturb):
    source.write_text(many)
    reader, writer = os.pipe()
    fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096)
    tool = subprocess.Popen(["cuda-tidy", "--fix", "--export-fixes=-", source],
                            stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    select.select([reader], [], [])
    disturb(tool)
    with open(reader, "rb") as pipe:
        pipe.read()
    return tool.communicate()[1], tool.returncode


for edited in ("// mine\n" + many, "// shorter\n"):
    errors, status = fix_while(lambda tool: source.write_text(edited))
    assert status == 2 and "changed during the run" in errors, errors
    assert source.read_text() == edited

errors, status = fix_while(lambda tool: tool.send_signal(signal.SIGTERM))
assert status == 2 and "was interrupted" in errors, errors
assert source.read_text() == many
assert not list(Path().glob("many.cu?*"))
