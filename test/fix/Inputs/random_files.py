"""Mixes faulty, hidden and harmless lines, and fixes them in two ways."""

import random
import shutil
import subprocess
from pathlib import Path

from cuda_tidy import fail, run

choose = random.Random(1)
COPY = "cudaMemcpy(d, {}, 4, cudaMemcpyHostToDevice);"
WRONG, RIGHT = COPY.format("&v"), COPY.format("v.data()")
# Each line before and after the fix.
LINES = [(WRONG, RIGHT), (f"{WRONG} {WRONG}", f"{RIGHT} {RIGHT}")] + [
    (line, line) for line in
    (RIGHT, f"{WRONG} // NOLINT", f"// {WRONG}", "", "", "{}", "--d;", "++d;")]


def generate():
    opening = ["#include <vector>", "void f(int *d, std::vector<int> &v) {"]
    body = choose.choices(LINES, k=choose.randint(1, 30))
    line_end = choose.choice(["\n", "\r\n"])
    closing = choose.choice(["}", "}" + line_end])
    return [line_end.join([*opening, *side, closing]).encode()
            for side in zip(*body)]


expected = {}
Path("written").mkdir()
for index in range(8):
    before, expected[f"{index}.cu"] = generate()
    Path(f"written/{index}.cu").write_bytes(before)
shutil.copytree("written", "patched")

run("--fix", ".", cwd="written", expect=[0])
patch = run("--diff", ".", cwd="patched", expect=[1]).stdout
subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch,
               cwd="patched", check=True)
for folder in ("written", "patched"):
    for name, after in expected.items():
        if Path(folder, name).read_bytes() != after:
            fail(f"{folder}/{name}", after, Path(folder, name).read_bytes())
