"""Requires status 2 and one error line that holds TEXT, and nothing else.

Usage: refuses.py TEXT ARGUMENTS...
"""

import re
import sys

from cuda_tidy import fail, run

text = sys.argv[1]
result = run(*sys.argv[2:], expect=[2])
line = f"cuda-tidy: error: .*{re.escape(text)}.*\n"
if result.stdout or not re.fullmatch(line, result.stderr.decode()):
    fail(f"expected one error line about {text!r}, and got:\n"
         + (result.stdout + result.stderr).decode())
