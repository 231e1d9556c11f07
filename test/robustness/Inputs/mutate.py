"""Changes the test programs at random, then checks and fixes the results.

Usage: mutate.py SEED COUNT TEST_FOLDER

No worker may crash or hang, and no fix may add an error. Every mutant's fixes
are computed. To apply them takes a full parse, so that is done for those that
have a fix which no earlier mutant had on the same line. A batch that fails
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

BATCH = 50
SANITIZERS = re.compile(rb"Sanitizer|runtime error:|Assertion .* failed")
WORKER_FAULTS = re.compile("the analysis|timed out|nested too deeply")
# The policies would change nearly every file, so few batches get their fixes.
POLICY_TURN = 20

seed, count, tests = sys.argv[1:]
choose = random.Random(int(seed))


def check(folder, sources, *options):
    """Returns the report, with a list of what went wrong as its `faults`."""
    folder.mkdir()
    for index, source in enumerate(sources):
        (folder / f"{index:02}.cu").write_bytes(source)
    shutil.copytree(folder, folder / "before")
    result = run("--output-format=json", "--timeout=120", "-j1", *options,
                 *sorted(folder.glob("*.cu")), "--", expect=[0, 1, 2])
    errors = result.stderr.decode(errors="replace")
    if not result.stdout:
        fail(f"{folder}: {errors}")
    report = json.loads(result.stdout)
    assert len(report["files"]) == len(sources), report["files"]
    report["faults"] = [errors] if SANITIZERS.search(result.stderr) else []
    report["faults"] += [str(file) for file in report["files"]
                         if file["status"] == "failed"
                         and WORKER_FAULTS.search(file["errors"][0]["message"])]
    return report


def close(folder, faults):
    if faults:
        print(folder, *faults, sep="\n", flush=True)
    else:
        shutil.rmtree(folder)
    return len(faults)


def analyse(first):
    folder = Path(f"check-{first}")
    report = check(folder, inputs[first:first + BATCH], "--checks=*")
    close(folder, report["faults"])
    return first, report


def apply_fixes(first):
    folder, batch = Path(f"fix-{first}"), fixable[first:first + BATCH]
    checks = "cuda-*,thrust-*" if first // BATCH % POLICY_TURN else "*"
    report = check(folder, [source for source, _ in batch],
                   f"--checks={checks}", "--fix", "--unsafe-fixes")
    faults = report["faults"]
    faults += [f"no end of fixes: {found}" for found in report["findings"]
               if "did not settle" in str(found["notes"])]
    faults += [f"a fix added an error: {file}"
               for (_, errors), file in zip(batch, report["files"])
               if len(file["errors"]) > errors]
    fixed = sum(Path(file["path"]).read_bytes() != source
                for (source, _), file in zip(batch, report["files"]))
    return Counter(fixed=fixed, faults=close(folder, faults))


def edits_in(source, findings):
    """Each edit with its line, whatever the numbers in them are."""
    for found in findings:
        if found.get("fix") and not found["check"].startswith("cudapolicy"):
            for edit in found["fix"]["edits"]:
                line = source.split(b"\n")[source.count(b"\n", 0,
                                                        edit["offset"])]
                yield re.sub(rb"\d+", b"", edit["text"].encode() + line)


programs = [path.read_bytes()
            for suite in ("checks", "dialect", "gpu", "idioms")
            for path in sorted(Path(tests, suite).rglob("*.cu"))]
# A program with Thrust or CUB takes several times as long.
weights = [1 if re.search(b"<(thrust|cub)/", each) else 10 for each in programs]
inputs = [mutate(each, choose)
          for each in choose.choices(programs, weights, k=int(count))]
totals = Counter()
known_edits, fixable = set(), []
with ThreadPoolExecutor(os.cpu_count()) as pool:
    for first, report in pool.map(analyse, range(0, len(inputs), BATCH)):
        for source, file in zip(inputs[first:], report["files"]):
            edits = set(edits_in(source, [found for found in report["findings"]
                                          if found["path"] == file["path"]]))
            if edits - known_edits:
                fixable.append((source, len(file["errors"])))
            known_edits |= edits
            totals.update(inputs=1, broken=int(file["status"] != "analysed"))
        totals.update(findings=len(report["findings"]),
                      faults=len(report["faults"]))
        print(dict(totals), len(fixable), "to fix", flush=True)
    for counts in pool.map(apply_fixes, range(0, len(fixable), BATCH)):
        totals.update(counts)
        print(dict(totals), flush=True)
assert totals["findings"] and totals["fixed"] and not totals["faults"], totals
assert totals["inputs"] < 100 or 2 * totals["broken"] < totals["inputs"], totals
