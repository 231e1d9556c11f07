"""Runs cuda-tidy, checks its status and the shape of its JSON, and prints

    <path>: <status>            for each file, in order of path
    <path>:<line>: <check>      for each finding, in the tool's order

Usage: report.py STATUS ARGUMENTS...
"""

import json
import sys
from os.path import relpath
from pathlib import Path

import jsonschema

from cuda_tidy import report

schema = json.loads(Path(__file__).with_name("report.schema.json").read_text())
result = report(*sys.argv[2:], expect=[int(sys.argv[1])])
jsonschema.validate(result, schema)
for file in sorted(result["files"], key=lambda each: relpath(each["path"])):
    print(f"{relpath(file['path'])}: {file['status']}")
for found in result["findings"]:
    print(f"{relpath(found['path'])}:{found['line']}: {found['check']}")
