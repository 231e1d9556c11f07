"""Checks one project with all of its side files stored in each of many ways."""

import json
from pathlib import Path

from cuda_tidy import report, require_equal, run

FORMS = {
    "plain": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "no last newline": lambda text: text.rstrip().encode(),
    "tabs": lambda text: text.replace(": ", ":\t").encode(),
    "latin-1": lambda text: text.replace("NOTE", "größe").encode("latin-1"),
    "shift-jis": lambda text: text.replace("NOTE", "設定").encode("shift-jis"),
    "é and 語": lambda text: text.replace("NOTE", "é語").encode(),
}
SOURCE = """// NOTE
void f(int *p) {
#if defined(FROM_DATABASE) && defined(FROM_FILE) && defined(FROM_CONFIG)
  cudaMemset(p, 4, 0);
  cudaMemset(p, 8, 0);
#endif
}
"""
FILES = {
    "a.cu": SOURCE,
    "flags.rsp": "-DFROM_FILE\n",
    ".clang-tidy": "# NOTE\nExtraArgs: [-DFROM_CONFIG]\n",
    "compile_commands.json": json.dumps([{
        "directory": ".", "file": "a.cu", "output": "NOTE.o",
        "command": "nvcc -DFROM_DATABASE -optf flags.rsp a.cu"}]) + "\n",
    "baseline.json": json.dumps({"version": 1, "files": [], "findings": [{
        "path": "a.cu", "check": "cuda-memset-value", "in": "NOTE",
        "code": "cudaMemset(p,4,0);", "count": 1}]}) + "\n",
}
ARGUMENTS = ["-p", ".", "--baseline=baseline.json"]


def project(name, form):
    folder = Path(name)
    folder.mkdir()
    for file, text in FILES.items():
        (folder / file).write_bytes(form(text))
    return folder


for name, form in FORMS.items():
    link = Path(f"link to {name}")
    link.symlink_to(project(name, form))
    findings = report(*ARGUMENTS, cwd=link, expect=[1])["findings"]
    require_equal([5], [each["line"] for each in findings], name)

for file, text in FILES.items():
    folder = project(f"wide {file}", str.encode)
    (folder / file).write_bytes(text.encode("utf-16"))
    error = run(*ARGUMENTS, cwd=folder, expect=[2]).stderr.decode()
    assert "UTF-16" in error and file in error, error
