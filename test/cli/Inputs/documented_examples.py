"""Runs the `## Wrong` and `## Right` code of each check's page.

Usage: documented_examples.py FOLDER [compiler flags for PyTorch]

With flags, it takes the checks for PyTorch; without, all the others.
"""

import re
import sys
from pathlib import Path

from cuda_tidy import report, run

listing = run("--list-checks", "--checks=*", expect=[0]).stdout.decode()
checks = re.findall(r"^\s*((?:cuda|cudapolicy|thrust)-[\w-]+)", listing, re.M)
flags = sys.argv[2:]
checks = [each for each in checks if ("-torch-" in each) == bool(flags)]
assert checks, listing


def examples(check, heading):
    """Writes the section's code blocks to files, and returns their names."""
    page = Path(sys.argv[1], f"{check}.md").read_text()
    section = re.search(rf"^## {heading}\n(.*?)(?=^## |\Z)", page, re.M | re.S)
    assert section, f"{check}.md has no '## {heading}'"
    blocks = re.findall(r"^```cuda\n(.*?)^```", section[1], re.M | re.S)
    assert blocks, f"{check}.md has no cuda block under '## {heading}'"
    names = [f"{check}.{heading}.{index}.cu" for index in range(len(blocks))]
    for name, code in zip(names, blocks):
        Path(name).write_text(code)
    return names


for check in checks:
    for name in examples(check, "Wrong"):
        found = report(f"--checks={check}", name, "--", *flags,
                       expect=[1])["findings"]
        assert check in {each["check"] for each in found}, (name, found)
    for name in examples(check, "Right"):
        run(f"--checks={check}", name, "--", *flags, expect=[0])
