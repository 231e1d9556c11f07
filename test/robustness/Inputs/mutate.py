"""Changes the test programs at random, then checks and fixes the results.

Usage: mutate.py SEED COUNT TEST_FOLDER

No worker may crash or hang, and no fix may add an error. A batch that fails
stays in its folder, beside a copy from before the fixes.
"""

import json
import os
import random
import re
import shutil
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cuda_tidy import fail, run
from mutants import mutate

BATCH = 10
SANITIZERS = re.compile(rb"Sanitizer|runtime error:|Assertion .* failed")
WORKER_FAULTS = re.compile("the analysis|timed out|nested too deeply")

seed, count, tests = sys.argv[1:]
choose = random.Random(int(seed))


def check(folder, faults, *options):
    result = run("--checks=*", "--output-format=json", "--timeout=120", "-j1",
                 *options, *sorted(folder.glob("*.cu")), "--",
                 expect=[0, 1, 2])
    if not result.stdout:
        fail(f"{folder}: {result.stderr.decode(errors='replace')}")
    if SANITIZERS.search(result.stderr):
        faults.append(result.stderr.decode(errors="replace"))
    report = json.loads(result.stdout)
    faults.extend(str(file) for file in report["files"]
                  if file["status"] == "failed"
                  and WORKER_FAULTS.search(file["errors"][0]["message"]))
    return report


def try_batch(first):
    folder, sources = Path(f"batch-{first}"), inputs[first:first + BATCH]
    folder.mkdir()
    for index, source in enumerate(sources):
        (folder / f"{index}.cu").write_bytes(source)
    shutil.copytree(folder, folder / "before")
    faults = []
    before = check(folder, faults)
    after = check(folder, faults, "--fix", "--unsafe-fixes")
    faults.extend(f"no end of fixes: {found}" for found in after["findings"]
                  if "did not settle" in str(found["notes"]))
    assert len(before["files"]) == len(sources), before["files"]
    for old, new in zip(before["files"], after["files"]):
        if len(new["errors"]) > len(old["errors"]):
            faults.append(f"a fix added an error: {new}")
    counts = Counter(
        faults=len(faults), inputs=len(sources),
        findings=len(before["findings"]),
        broken=sum(each["status"] != "analysed" for each in before["files"]),
        fixed=sum((folder / f"{index}.cu").read_bytes() != source
                  for index, source in enumerate(sources)))
    if faults:
        print(folder, *faults, sep="\n")
    else:
        shutil.rmtree(folder)
    return counts


programs = [path.read_bytes()
            for suite in ("checks", "dialect", "gpu", "idioms")
            for path in sorted(Path(tests, suite).rglob("*.cu"))]
# A program with Thrust or CUB takes several times as long.
weights = [1 if re.search(b"<(thrust|cub)/", each) else 10 for each in programs]
inputs = [mutate(each, choose)
          for each in choose.choices(programs, weights, k=int(count))]
totals = Counter()
with ThreadPoolExecutor(os.cpu_count()) as pool:
    for counts in pool.map(try_batch, range(0, len(inputs), BATCH)):
        totals.update(counts)
        print(dict(totals), flush=True)
assert totals["findings"] and totals["fixed"] and not totals["faults"], totals
assert totals["inputs"] < 100 or 2 * totals["broken"] < totals["inputs"], totals
