"""Edits a small project at random, and compares the tool with a model of it.

Usage: random_edits.py SEED STEPS
"""

import random
import sys
from pathlib import Path

from cuda_tidy import report, require_equal

choose = random.Random(int(sys.argv[1]))
SEARCH_PATH = ["own", "early", "late"]
FLAGS = ["-Iown", "-isystem", "early", "-isystem", "late"]
SOURCES = ["a.cu", "b.cu", "c.cu"]
HEADERS = {
    "container": "using Buffer = std::vector<int>;",
    "scalar": "using Buffer = int;",
    "switched": "#ifdef GROWABLE\nusing Buffer = std::vector<int>;\n"
                "#else\nusing Buffer = int;\n#endif",
}

headers = {}
defines_macro = {}


def write_header(folder):
    headers[folder] = choose.choice(list(HEADERS))
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "buffer.h").write_text(
        f"#pragma once\n#include <vector>\n{HEADERS[headers[folder]]}\n")


def write_source(name):
    defines_macro[name] = choose.random() < 0.3
    Path(name).write_text(
        ("#define GROWABLE\n" if defines_macro[name] else "")
        + "#include <buffer.h>\nvoid f(int *d, Buffer &v) {\n"
        "  cudaMemcpy(d, &v, 4, cudaMemcpyHostToDevice);\n}\n")


def edit():
    target = choose.choice(SEARCH_PATH * 2 + SOURCES)
    if target in SOURCES:
        write_source(target)
    elif target in headers and len(headers) > 1 and choose.random() < 0.7:
        del headers[target]
        Path(target, "buffer.h").unlink()
    else:
        write_header(target)


def is_faulty(name):
    kind = next(headers[each] for each in SEARCH_PATH if each in headers)
    return kind == "container" or (kind == "switched" and defines_macro[name])


write_header("late")
for source in SOURCES:
    write_source(source)
for step in range(int(sys.argv[2])):
    edit()
    names = sorted(choose.sample(SOURCES, choose.randint(1, len(SOURCES))))
    expected = list(filter(is_faulty, names))
    result = report("--cache-dir=cache", *names, "--", *FLAGS, expect=[0, 1])
    found = [Path(each["path"]).name for each in result["findings"]]
    require_equal(expected, found, f"step {step}: {headers} {defines_macro}")
