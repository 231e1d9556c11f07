"""Fixes one mistake in files that are stored in many ways."""

import os
from pathlib import Path

from cuda_tidy import fail, report, run

FORMS = {
    "crlf.cu": lambda text: text.replace(b"\n", b"\r\n"),
    "mixed-ends.cu": lambda text: text.replace(b"\n", b"\r\n", 2),
    "no-last-newline.cu": lambda text: text.rstrip(),
    "byte-order-mark.cu": lambda text: b"\xef\xbb\xbf" + text,
    "latin-1.cu": lambda text: text.replace(b"  cuda", b"/*\xe9\xdf*/ cuda"),
    "shift-jis.cu": lambda text: text.replace(
        b"  cuda", "/*表示*/ cuda".encode("shift-jis")),
    "cr.cu": lambda text: text.replace(b"\n", b"\r"),
    "utf-8.cu": lambda text: text.replace(b"  cuda", "/*é語*/ cuda".encode()),
    "tabs.cu": lambda text: text.replace(b"  ", b"\t"),
    "a folder/it's \"é\" #1.cu": lambda text: text,
}
faulty = Path("faulty.cu").read_bytes()
fixed = Path("fixed.cu").read_bytes()

Path("a folder").mkdir()
for name, form in FORMS.items():
    Path(name).write_bytes(form(faulty))
os.chmod("faulty.cu", 0o751)
os.symlink("faulty.cu", "link.cu")
names = [*FORMS, "link.cu"]
listing = sorted(Path().rglob("*"))

findings = report(*names, expect=[1])["findings"]
assert [each["line"] for each in findings] == [5] * len(names), findings
text = run(*names, expect=[1]).stdout
assert text.count(b"warning:") == text.count(b"    5 - ") == len(names), text

run("--fix", *names, expect=[0])
for name, form in FORMS.items():
    if Path(name).read_bytes() != form(fixed):
        fail(name, form(fixed), Path(name).read_bytes())
assert Path("link.cu").is_symlink()
assert Path("faulty.cu").read_bytes() == fixed
assert os.stat("faulty.cu").st_mode & 0o777 == 0o751
assert sorted(Path().rglob("*")) == listing

# The lines that a fix adds end as the file's own do.
Path("adds-lines.cu").write_bytes(FORMS["crlf.cu"](b"""#include <vector>
#include <thrust/device_vector.h>
__global__ void fill(thrust::device_vector<int> *rows) { rows[1][0] = 1; }
int main() {
  thrust::device_vector<int> rows[2];
  rows[1].resize(1);
  fill<<<1, 1>>>(rows);
}
"""))
run("--fix", "--unsafe-fixes", "adds-lines.cu", expect=[0])
result = Path("adds-lines.cu").read_bytes()
assert result.count(b"\n") == result.count(b"\r\n") > 8, result
