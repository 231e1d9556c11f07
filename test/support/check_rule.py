"""Tests a rule against the expectations written beside the code.

    // RUN: %check-rule %s CHECKS [--any-fixes] [options] [-- compiler flags]

`// CHECK-MESSAGES:` lines must account for every warning and error.
`// CHECK-FIXES:` lines are matched against the file after `--fix
--unsafe-fixes`. With none, the file must stay as it is, unless `--any-fixes`
is given. The fixed file must parse, and a second fix must change nothing.

The tool works on a copy of the file and of an `Inputs` folder beside it.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from cuda_tidy import fail, run

EXPECTATION = re.compile(rb"// *CHECK-[A-Z0-9-]+(\{LITERAL\})?:[^\r\n]*")
DIAGNOSTIC = "{{:[0-9]+:[0-9]+: (warning|error): }}"


def expects(test, prefix):
    return re.search(rb"// *" + prefix.encode(), test.read_bytes())


def file_check(test, prefix, text, *options):
    command = ["FileCheck", test, f"--check-prefix={prefix}", *options]
    if subprocess.run(command, input=text).returncode:
        sys.exit(1)


def copy_without_expectations(test, scratch):
    """A pattern left in the copy would match itself."""
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    if (test.parent / "Inputs").is_dir():
        shutil.copytree(test.parent / "Inputs", scratch / "Inputs")
    copy = scratch / test.name
    copy.write_bytes(EXPECTATION.sub(b"", test.read_bytes()))
    return copy


def check_messages(test, arguments):
    if not expects(test, "CHECK-MESSAGES"):
        run(*arguments, expect=[0])
        return
    output = run(*arguments, expect=[1]).stdout
    file_check(test, "CHECK-MESSAGES", output,
               f"--implicit-check-not={DIAGNOSTIC}")


def check_fixes(test, copy, arguments, any_fixes):
    def fix():
        run("--fix", "--unsafe-fixes", *arguments, expect=[0, 1])
        return copy.read_bytes()

    original = copy.read_bytes()
    fixed = fix()
    if expects(test, "CHECK-FIXES"):
        file_check(test, "CHECK-FIXES", fixed)
    elif not any_fixes and fixed != original:
        fail("the file was fixed, but has no CHECK-FIXES", original, fixed)
    again = fix()
    if again != fixed:
        fail("a second fix changed the file", fixed, again)


def main(scratch, test, checks, *options):
    test = Path(test)
    copy = copy_without_expectations(test, Path(scratch))
    arguments = [copy, f"--checks=-*,{checks}"]
    arguments += [each for each in options if each != "--any-fixes"]
    check_messages(test, arguments)
    check_fixes(test, copy, arguments, "--any-fixes" in options)


if __name__ == "__main__":
    main(*sys.argv[1:])
